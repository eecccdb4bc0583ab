// Whatever the agent believes, a node that works runs its pods within 30 s of when it would have without the gate.
import t from 'tap';
import { AGENT } from '../harness/index.ts';
import {
  BAD_FLAG,
  CONFIG,
  DROP_INS,
  gatedNode,
  gateReport,
  IS_HELD,
  KUBELET_SERVES,
  letsStart,
  MEND_FLAG,
  property,
  reportSays,
  STATE,
  wasStarted,
} from './node.ts';

t.jobs = 3;

const PROMISED_SECONDS = 30;
const NOW = `python3 -c 'import time; print(time.monotonic())'`;

async function assuming(guest, version) {
  const command = `[Service]\nExecStart=\nExecStart=${AGENT} gate --assume ${version}\n`;
  await guest.write('/etc/systemd/system/kubelet-preflight.service.d/assume.conf', command);
  await guest.run('systemctl daemon-reload');
}

/** From `since` to the start of the kubelet that ran the pod. What follows takes as long without the gate. */
async function secondsLost(guest, since) {
  await guest.waitForPod();
  return Number(await property(guest, 'ExecMainStartTimestampMonotonic')) / 1e6 - Number(since);
}

t.test('a wrong prediction that the kubelet will exit holds it briefly at worst, and is withdrawn', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await assuming(guest, 'kubelet=1.35.0');
  // Kubelet 1.34 still has this flag. It fails all the same, for a reason that the agent cannot see, and that passes.
  await guest.write(CONFIG, 'mode: enforce\nskip: [ports]\n');
  await guest.run(`echo KUBELET_EXTRA_ARGS=--pod-infra-container-image=localhost/pause:lab > /etc/default/kubelet
    systemd-run --unit squatter socat TCP6-LISTEN:10250,reuseaddr,fork /dev/null`);
  await guest.until('ss --listening --tcp --numeric | grep :10250');
  await guest.run('mv /etc/kubernetes/manifests/app.yaml /root');
  t.ok(await letsStart(guest), 'it is let try first');
  await guest.until(IS_HELD);
  const works = await guest.run(`systemctl stop squatter; mv /root/app.yaml /etc/kubernetes/manifests; ${NOW}`);
  const lost = await secondsLost(guest, works);
  t.ok(lost < PROMISED_SECONDS, `it started ${lost.toFixed(1)} s after it could have`);

  await guest.until(reportSays('.gate.disproved == ["kubelet-flags"]'));
  const { verdict, gate, checks } = await gateReport(guest);
  t.match({ verdict, gate }, { verdict: 'warn', gate: { wouldHold: false, held: false } });
  t.match(checks.find(({ id }) => id === 'kubelet-flags').findings, [
    { summary: 'a prediction was wrong', fix: 'kubelet-preflight snapshot' },
  ]);
});

t.test('a wrong prediction that no pod will start holds nothing', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await assuming(guest, 'runc=0.1.1');
  const { checks } = await guest.report('--assume', 'runc=0.1.1');
  t.match(checks.find(({ id }) => id === 'runtime-version').findings, [{ status: 'fail', effect: 'pods' }]);
  const asked = await guest.run(NOW);
  t.ok(await letsStart(guest));
  t.equal((await gateReport(guest)).checks.find(({ id }) => id === 'trial-pod').status, 'pass');
  const lost = await secondsLost(guest, asked);
  t.ok(lost < PROMISED_SECONDS, `it started ${lost.toFixed(1)} s after it could have`);
});

t.test("runc off containerd's PATH keeps a cold node down until it is put back", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.startNode();
  await guest.run('mkdir -p /opt/elsewhere; mv /usr/sbin/runc /opt/elsewhere; systemctl enable kubelet');
  t.match(await guest.run(`${AGENT} install`), 'this node would be held at its next boot');
  t.ok(await letsStart(guest), 'not while its pod runs');
  t.match((await gateReport(guest)).gate, { held: false, action: 'pods-running', holdsAt: 'next-boot' });

  // As with kubeadm's unit, the kubelet does not wait for the runtime.
  await guest.run(`sed -i /^After=/d /etc/systemd/system/kubelet.service`);
  await guest.write('/etc/systemd/system/containerd.service.d/slow.conf', '[Service]\nExecStartPre=/bin/sleep 2\n');
  await guest.reboot();
  await guest.until(`${IS_HELD} && [ "$(journalctl --boot _SYSTEMD_UNIT=kubelet.service | grep -c "is held")" -ge 2 ]`);
  t.notOk(await wasStarted(guest), 'the kubelet never ran');
  const failures = (await gateReport(guest)).checks.flatMap(({ findings }) => findings).filter(({ effect }) => effect);
  t.match(failures, [{ effect: 'pods', basis: 'both', summary: 'runc' }]);

  await guest.run('mv /opt/elsewhere/runc /usr/sbin');
  await guest.waitForPod();
  t.match((await gateReport(guest)).gate, { held: false, wouldHold: false });
});

t.test('a refusal that nothing predicted is reported, and holds only if the config opts in', async (t) => {
  const guest = await gatedNode(t, 'report');
  const trial = async () => (await gateReport(guest)).checks.find(({ id }) => id === 'trial-pod')?.status;
  const refusing = '#!/bin/sh\ncase "$*" in *create*) exit 1;; esac\nexec /root/runc "$@"\n';
  await guest.run('mv /usr/sbin/runc /root; rm /etc/kubernetes/manifests/app.yaml');
  await guest.write('/usr/sbin/runc', refusing, 0o755);
  t.ok(await letsStart(guest));
  t.not(await trial(), 'fail', 'report mode tries no pod');
  for (const [config, starts] of [
    ['trial_in_report_mode: true', true],
    ['mode: enforce', true],
    ['mode: enforce\ntrial_may_hold: true', false],
  ]) {
    await guest.write(CONFIG, config);
    t.same([await letsStart(guest), await trial()], [starts, 'fail'], config);
  }
});

t.test("a node that serves is not held when its runtime's files drift, nor when its kubelet exits", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.startNode();
  const [toml, own] = ['/etc/containerd/config.toml', '/etc/systemd/system/containerd.service.d'];
  const dropIn = (line) => `mkdir -p ${own}; printf '[Service]\\n${line}\\n' > ${own}/override.conf`;
  const newRoot = `sed -i '1a root = "/data/c"' ${toml}`;
  await guest.run(`cp ${toml} /root/config.toml`);
  for (const [what, drift, undo = ''] of [
    ['a second ExecStart=', dropIn('ExecStart=/usr/bin/containerd --log-level debug')],
    ['a missing EnvironmentFile=', dropIn('EnvironmentFile=/etc/proxy.env')],
    ['a masked unit', 'systemctl mask containerd', 'systemctl unmask containerd'],
    ['a missing program', 'mv /usr/bin/containerd /root', 'mv /root/containerd /usr/bin'],
    ['a program that cannot be run', 'chmod 644 /usr/bin/containerd', 'chmod 755 /usr/bin/containerd'],
    ['a new socket', `printf '[grpc]\\naddress = "/run/other/c.sock"\\n' >> ${toml}`],
    ['a new root behind a dead link', `ln -s /mnt/disk/x /data; ${newRoot}`, 'rm /data'],
    ['a new root that is read-only', `mkdir /data; mount -t tmpfs -o ro t /data; ${newRoot}`, 'umount /data'],
  ]) {
    await guest.run(`${drift}; systemctl daemon-reload`);
    t.ok(await letsStart(guest), what);
    await guest.until(KUBELET_SERVES);
    await guest.run(`${undo}\ncp /root/config.toml ${toml}; rm -rf ${own}`);
  }
  await guest.write(`${DROP_INS}/soon.conf`, '[Service]\nRestartSec=1\n');
  await guest.run(`${BAD_FLAG}; systemctl daemon-reload; systemctl restart kubelet`);
  await guest.until('[ "$(journalctl --unit kubelet | grep -c "unknown flag")" -ge 3 ]');
  t.notOk(await guest.succeeds('journalctl --unit kubelet | grep "is held"'));
  await guest.run(`${MEND_FLAG}; ! test -e ${STATE}/held`);
});

t.test("a site's ExecStartPre= in override.conf mends the node before the gate judges it", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  const mend = `#!/usr/bin/python3
import os, shutil
os.makedirs("/run/site", exist_ok=True)
shutil.copy("/var/lib/kubelet/config.yaml", "/run/site/kubelet.yaml")
os.chmod("/usr/sbin/runc", 0o755)
`;
  await guest.write('/usr/local/bin/prepare', mend, 0o755);
  await guest.write(`${DROP_INS}/override.conf`, '[Service]\nExecStartPre=/usr/local/bin/prepare\n');
  await guest.run(`chmod a-x /usr/sbin/runc; systemctl daemon-reload
    echo KUBELET_EXTRA_ARGS=--config=/run/site/kubelet.yaml > /etc/default/kubelet`);
  t.ok(await letsStart(guest));
  t.same((await gateReport(guest)).gate.holdingChecks, []);
  await guest.waitForPod();
});
