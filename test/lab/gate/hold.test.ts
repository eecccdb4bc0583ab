import t from 'tap';
import { AGENT } from '../harness/index.ts';
import {
  BAD_FLAG,
  BREAK_RUNC,
  CONFIG,
  gatedNode,
  gateReport,
  IS_HELD,
  journal,
  KUBELET_RUNS,
  letsStart,
  MEND_FLAG,
  MOTD,
  property,
  reportSays,
  STATE,
  secondsToRetry,
  statusShows,
} from './node.ts';

t.jobs = 3;

const LOGIN = 'ssh -q -tt -i /opt/lab/key -o StrictHostKeyChecking=no root@127.0.0.1 <<< exit';

t.test('enforce mode holds a kubelet that has failed at boot, shows why, and lets go once it is fixed', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run(`${BAD_FLAG}; systemctl enable kubelet`);
  await guest.reboot();
  await guest.until(IS_HELD);
  t.match(
    await guest.run('journalctl --sync; journalctl --boot --unit kubelet'),
    /fail.kubelet-flags[\s\S]*unknown flag[\s\S]*is held/,
  );
  t.equal(await guest.run('systemctl is-active multi-user.target ssh'), 'active\nactive', 'the boot did not wait');

  const time = String.raw`kubelet-preflight, \d{4}-\d\d-\d\dT[\d:]{8}Z: `;
  await guest.until(statusShows(`${time}fail.kubelet-flags.*/etc/default/kubelet:1.* is held`));
  await guest.until(`${LOGIN} | grep -Pzo '${time}the kubelet is held.*\\s+fail.kubelet-flags.*network-plugin'`);
  await guest.until(reportSays('.gate | .held and .holdingChecks == ["kubelet-flags"]'));
  t.notOk(await guest.succeeds(`runuser -u nobody cat ${STATE}/report.json`), 'only root reads the report');

  await guest.until('[ "$(journalctl --boot _SYSTEMD_UNIT=kubelet.service | grep -c "is held")" -ge 3 ]');
  const errors = await journal(guest, '--unit kubelet-preflight --priority err');
  t.match(errors, [{ message: /^fail.kubelet-flags.* Fix: / }, { message: /^the kubelet is held/ }]);
  t.equal(errors.length, 2, 'three attempts logged the fault once');
  const notices = (await journal(guest, '_SYSTEMD_UNIT=kubelet.service')).filter(({ message }) =>
    message.includes('is held'),
  );
  t.same(notices.map(({ priority }) => priority).slice(0, 3), [3, 5, 5]);

  t.ok((await secondsToRetry(guest, MEND_FLAG)) < 15, 'it retries in time');
  await guest.waitForPod();
  t.notOk(await guest.succeeds(`test -e ${MOTD}`), 'the login message is gone');
  t.match((await gateReport(guest)).gate, { held: false, wouldHold: false });
  t.same([await property(guest, 'Restart'), await property(guest, 'RestartUSec')], ['always', '10s']);
});

t.test('report mode runs before every start, and only says what enforce would do', async (t) => {
  const guest = await gatedNode(t, 'report');
  const gateRan = () => property(guest, 'ExecMainStartTimestampMonotonic', 'kubelet-preflight');
  await guest.startNode();
  const first = await gateRan();
  await guest.run('systemctl restart kubelet');
  const second = await gateRan();
  await guest.run('systemctl kill --signal KILL kubelet');
  await guest.until(`[ "$(systemctl show --property=NRestarts --value kubelet)" = 1 ] && ${KUBELET_RUNS}`);
  t.equal(new Set(['0', first, second, await gateRan()]).size, 4, 'at a start, a restart and after a crash');

  await guest.run(BAD_FLAG);
  t.ok(await letsStart(guest));
  t.match((await gateReport(guest)).gate, { mode: 'report', wouldHold: true, held: false });
  t.match(await guest.run(`cat ${MOTD}`), 'enforce mode would hold it');
  await guest.until('journalctl --unit kubelet | grep "unknown flag: --network-plugin"');
  await guest.until(statusShows('fail.kubelet-flags.*enforce mode would hold it'));
});

t.test('failures that never hold', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run('rm /etc/kubernetes/manifests/app.yaml');
  const startsDespite = async (id, what) => {
    t.ok(await letsStart(guest), what);
    t.equal((await gateReport(guest)).checks.find((check) => check.id === id)?.status, 'fail', `${id} did fail`);
  };
  const unit = '/etc/systemd/system/kubelet.service.d/50-test.conf';
  const command = '/usr/local/bin/kubelet --config=/var/lib/kubelet/config.yaml';

  await guest.write(CONFIG, 'mode: enforce\napi_server: https://api.lab.test:6443\n');
  await startsDespite('api-dns', 'a failure of the cluster');

  await guest.write(CONFIG, 'mode: enforce\n');
  await guest.write('/etc/kubelet-preflight/checks.d/site.sh', '#!/bin/sh\necho not ready\nexit 1\n', 0o755);
  await startsDespite('site', 'a plugin');
  await guest.write(CONFIG, 'mode: enforce\nplugins_may_hold: [site]\n');
  t.notOk(await letsStart(guest), 'unless the config opts it in');
  await guest.run(`rm -r /etc/kubelet-preflight/checks.d; echo 'mode: enforce' > ${CONFIG}`);

  await guest.write('/usr/local/bin/launch', `#!/usr/bin/python3\nimport os\nos.system('exec ${command}')\n`, 0o755);
  await guest.write(unit, '[Service]\nExecStart=\nExecStart=/usr/local/bin/launch\n');
  await guest.write(CONFIG, 'mode: enforce\nextra_programs: [absent]\n');
  await guest.run('systemctl daemon-reload');
  await startsDespite('binaries', 'anything behind a wrapper that was not followed');
  await guest.run(`rm ${unit}; systemctl daemon-reload; echo 'mode: enforce' > ${CONFIG}`);

  await guest.run(`systemctl stop kubelet; mkdir /full; mount -t tmpfs -o size=64m full /full
    fallocate --length 63M /full/data; echo KUBELET_EXTRA_ARGS=--root-dir=/full > /etc/default/kubelet`);
  t.ok(await letsStart(guest), 'disk pressure');
  t.match((await gateReport(guest)).checks.find(({ id }) => id === 'disk').status, /fail|warn/);
});

t.test('what kubeadm has yet to write does not hold the kubelet; a fault of the pods there does', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.write(
    '/etc/systemd/system/kubelet.service.d/10-kubeadm.conf',
    `[Service]
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
ExecStart=
ExecStart=/usr/local/bin/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf \\
  --kubeconfig=/etc/kubernetes/kubelet.conf --config=/var/lib/kubelet/config.yaml $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
`,
  );
  await guest.run('rm /var/lib/kubelet/config.yaml; systemctl daemon-reload');
  t.ok(await letsStart(guest));
  t.equal((await gateReport(guest)).host.stage, 'not-joined');
  await guest.run(BREAK_RUNC);
  t.notOk(await letsStart(guest));
});

t.test('the hardened unit sees what a shell sees, on the same mounts', async (t) => {
  const guest = await gatedNode(t, 'report');
  const verdicts = ({ checks }) => checks.map(({ id, status }) => `${id} ${status}`);
  const compare = async (what) => {
    await guest.run('systemctl start kubelet-preflight');
    t.same(verdicts(await gateReport(guest)), verdicts(await guest.report()), what);
  };
  await guest.startNode();
  await compare('a running node');

  await guest.run(`systemctl stop kubelet; install -d -m 700 -o nobody /home/ops; mkdir /tmp/bin
    cp /var/lib/kubelet/config.yaml /home/ops; mount --bind /opt/k8s/1.34.3 /tmp/bin
    sed -i 's,/usr/local/bin,/tmp/bin,; s,/var/lib/kubelet,/home/ops,' /etc/systemd/system/kubelet.service
    systemctl daemon-reload`);
  await compare('files in /tmp and /home');
  t.not((await gateReport(guest)).verdict, 'fail');
  await guest.run('mount -o remount,bind,noexec /tmp/bin');
  await compare('a noexec mount');
  t.same((await gateReport(guest)).gate.holdingChecks, ['binaries']);

  const probe =
    '#!/bin/sh\n{ readlink /proc/self/ns/mnt; grep -E "^(CapEff|NoNewPrivs|Seccomp):" /proc/self/status; } > /run/seen';
  await guest.write(AGENT, probe, 0o755);
  const seen = await guest.run('systemctl start kubelet-preflight; xargs < /run/seen');
  t.equal(seen, `${await guest.run('readlink /proc/1/ns/mnt')} CapEff: 0000000000080006 NoNewPrivs: 0 Seccomp: 2`);
});
