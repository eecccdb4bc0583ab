// check --trial against a real containerd.
import t from 'tap';
import { AGENT, bootContainer } from '../harness/index.ts';

const TOML = '/etc/containerd/config.toml';
const BASE_SPEC = `sed -i '/runtime_type/a base_runtime_spec = "/etc/containerd/base.json"' ${TOML}`;
const HOOK = '"hooks": {"prestart": [{"path": "/usr/bin/gone-hook"}]}';
const SNAPSHOTS = '/var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots';
const TRACES = `ctr -n k8s.io containers ls -q; ctr -n k8s.io snapshots ls | grep Active; pgrep containerd-shim
  grep k8s.io /proc/mounts; ls -d /run/kubelet-preflight-[0-9]* 2> /dev/null; true`;

/** Faults that no file shows, and what the finding must say. */
const FAULTS = {
  'a hook of the base spec is gone': [
    `ctr oci spec | jq '. + {${HOOK}}' > /etc/containerd/base.json; ${BASE_SPEC}`,
    { message: /Asked for a container.*gone-hook/ },
  ],
  'the base spec has no namespaces': [
    `echo '{"ociVersion": "1.0.2", ${HOOK}, "process": {"cwd": "/"}, "root": {"path": "rootfs"}, "linux": {}}' > /etc/containerd/base.json; ${BASE_SPEC}`,
    { message: /private MNT namespace/ },
  ],
  'containerd may not make namespaces': [
    "printf '[Service]\\nRestrictNamespaces=yes\\n' > /etc/systemd/system/containerd.service.d/hardening.conf",
    { message: /runc create failed/ },
  ],
  'the pause image is out of reach': [
    `sed -i 's|sandbox_image *=.*|sandbox_image = "registry.invalid/pause:3.10"|' ${TOML}`,
    { id: 'registries', basis: 'both', cause: 'pause-image-pull-fails', neverHolds: String },
  ],
  'runc is another program': ['cp /bin/false /usr/sbin/runc', { message: /runc did not terminate successfully/ }],
  'the snapshots were deleted': [`rm -rf ${SNAPSHOTS}/*`, { cause: 'image-store-damaged', fix: /crictl rmi/ }],
};

t.test('a trial pod', async (t) => {
  const guest = await bootContainer(t);
  await guest.installAgent();
  // A busy machine must not turn a result into a time-out.
  await guest.write('/root/patient.yaml', 'timeouts: { check: 120s, run: 120s }\n');
  const FLAGS = ['--trial', '--config', '/root/patient.yaml'];
  const TRIAL = `${AGENT} ${FLAGS.join(' ')} --only trial-pod`;
  const traces = async () => (await guest.attempt(`set +e; ${TRACES}`)).stdout.trim();
  const findings = async (status) => {
    const { checks } = await guest.report(...FLAGS);
    return checks.flatMap(({ id, findings }) =>
      findings.flatMap((one) => (one.status === status ? { id, ...one } : [])),
    );
  };
  const nodeWith = async (change) => {
    await guest.reset();
    await guest.run(`${change}\nsystemctl daemon-reload; systemctl start containerd`);
  };

  for (const [title, [change, expected]] of Object.entries(FAULTS)) {
    await t.test(`fails when ${title}`, async (t) => {
      await nodeWith(change);
      t.match(await findings('fail'), {
        length: 1,
        0: { id: 'trial-pod', basis: 'seen', effect: 'pods', ...expected },
      });
      t.equal(await traces(), '');
    });
  }

  await t.test("passes with containerd's data on a noexec mount, also in the gate's sandbox", async (t) => {
    await nodeWith('mount --bind /var/lib/containerd{,}; mount -o remount,bind,noexec /var/lib/containerd');
    t.same(await findings('fail'), []);
    await guest.run(`${AGENT} install --mode report; cd /etc/systemd/system
      { echo '[Service]'; echo Type=oneshot; echo 'ExecStart=${TRIAL} --strict'
        systemctl cat kubelet-preflight | sed -n '/^CapabilityBoundingSet=/,/^MemoryMax=/p'; } > trial.service
      grep -q ^SystemCallFilter= trial.service; systemctl start trial; ${AGENT} uninstall`);
    t.equal(await traces(), '');
  });

  await t.test('is not made without --trial', async (t) => {
    const started = () => guest.run('journalctl --sync; journalctl -u containerd | grep -c RunPodSandbox');
    const before = await started();
    await guest.run(`${AGENT} --wait 1s; ${AGENT} snapshot`, { seconds: 600 });
    t.equal(await started(), before);
  });

  await t.test('confirms a prediction, and leaves one standing that waits for a restart', async (t) => {
    await nodeWith('');
    await guest.run(`echo '  BinaryName = "/opt/gone/runc"' >> ${TOML}`);
    const editedAfterStart = (seconds) =>
      guest.run(`started=$(systemctl show containerd --value --timestamp=us+utc -p ExecMainStartTimestamp)
        sleep ${seconds}; touch -d "$started + ${seconds} seconds" ${TOML}`);
    // So soon that containerd may have read the edit or not: its success then disproves nothing.
    await editedAfterStart(0.05);
    t.match(await findings('fail'), { length: 1, 0: { basis: 'predicted' } });
    await editedAfterStart(1);
    t.match(await findings('fail'), { length: 1, 0: { basis: 'predicted', message: /next restart/ } });
    await guest.run('systemctl restart containerd');
    const found = await findings('fail');
    t.match(found, { length: 1, 0: { basis: 'both', evidence: [{ path: TOML, line: Number }] } });
    t.match(found[0].evidence.at(-1).text, /RunPodSandbox failed: .*\/opt\/gone\/runc/);
  });

  await t.test('disproves a prediction on the same files', async (t) => {
    await nodeWith(`mkdir /opt/hidden; mv /usr/sbin/runc /opt/hidden
      systemctl set-environment PATH=/opt/hidden:/usr/sbin:/usr/bin`);
    // Nothing shows any longer where containerd got its PATH.
    await guest.run('systemctl unset-environment PATH');
    t.same(await findings('fail'), []);
    t.match(await findings('warn'), [{ id: 'binaries', summary: /predicted, but not so: .*runc/ }]);
  });

  /** runc waits at the start of the container, with the sandbox running, until /run/go exists. */
  const SLOW_RUNC = `mv /usr/sbin/runc{,.real}; cat > /usr/sbin/runc <<'END'
#!/bin/bash
if [[ " $* " = *' start '* ]] && grep -qs 'container-name":"trial' "/run/containerd/io.containerd.runtime.v2.task/k8s.io/\${!#}/config.json"; then
  touch /run/waiting; until [ -e /run/go ]; do sleep 0.05; done
fi
exec runc.real "$@"
END
    chmod +x /usr/sbin/runc`;
  const interrupt = (signal) =>
    guest.run(`rm -f /run/go /run/waiting; ${TRIAL} > /dev/null & until [ -e /run/waiting ]; do sleep 0.05; done
      kill -${signal} $!; touch /run/go; wait $! || true`);

  await t.test('leaves nothing after SIGTERM, and clears what SIGKILL left', async (t) => {
    await nodeWith(SLOW_RUNC);
    await interrupt('TERM');
    t.equal(await traces(), '');
    await interrupt('KILL');
    t.not(await traces(), '');
    await guest.run(`${TRIAL} --strict`);
    t.equal(await traces(), '');
  });

  await t.test('disturbs nothing beside a kubelet, which may collect it', async (t) => {
    await interrupt('KILL');
    const root = await guest.run('ls /');
    await guest.startNode();
    await guest.until('! ctr -n k8s.io containers ls -q \'labels."io.kubernetes.pod.name"==trial\' | grep .', 180);
    t.equal(await guest.run('ls /'), root);
    for (let round = 0; round < 5; round += 1) t.ok(await guest.succeeds(TRIAL));
    t.equal(await guest.run('lab-pod-runs; cat /run/lab/starts'), 'start');
  });
});
