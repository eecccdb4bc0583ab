import t from 'tap';
import { AGENT } from '../harness/index.ts';
import {
  BREAK_RUNC,
  CONFIG,
  gatedNode,
  gateReport,
  IS_HELD,
  journal,
  KUBELET_RUNS,
  letsStart,
  MEND_RUNC,
  MOTD,
  property,
  STATE,
  secondsToRetry,
  wasStarted,
} from './node.ts';

t.jobs = 5;

const OVERRIDE = '/etc/systemd/system/kubelet.service.d/50-test.conf';

t.test('a broken agent lets a held kubelet start, and says so', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run(BREAK_RUNC);
  t.notOk(await letsStart(guest));
  const script = (body) => `rm -f ${AGENT}; printf '#!/bin/sh\\n${body}\\n' > ${AGENT}; chmod +x ${AGENT}`;
  for (const [what, damage, words] of [
    ['a broken config', `echo 'skip: [' >> ${CONFIG}`, /not held: .*config.yaml:\d+: not valid YAML/],
    ['a missing agent', `rm ${AGENT}`, /no verdict \(exit-code 203\)/],
    [
      'a crash after deciding to hold',
      script(`systemctl show -P InvocationID kubelet > ${STATE}/held; kill -SEGV $$`),
      /no verdict \(\S+ SEGV\)/,
    ],
    ['a hang', script('trap "" TERM; sleep 999'), /no verdict \(timeout/],
  ]) {
    await guest.run(damage);
    t.ok(await letsStart(guest), what);
    await guest.run('systemctl stop kubelet');
    const said = await journal(guest, '_SYSTEMD_UNIT=kubelet.service');
    t.match(
      said.findLast(({ message }) => message.startsWith('kubelet-preflight')),
      { priority: 4, message: words },
    );
    t.match(await guest.run(`cat ${MOTD}`), /unchecked|nothing was checked/);
    t.notOk(await guest.succeeds(`test -e ${STATE}/report.json`), 'no stale report is left');
  }
});

t.test('nothing done to the gate disturbs a running kubelet, and the timer never holds', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.startNode();
  const pid = await property(guest, 'MainPID');
  await guest.write(
    '/etc/systemd/system/kubelet-preflight-recheck.timer.d/soon.conf',
    '[Timer]\nOnActiveSec=1\nRandomizedDelaySec=0\nAccuracySec=1\n',
  );
  await guest.run(`${BREAK_RUNC}; systemctl daemon-reload; systemctl enable --now kubelet-preflight-recheck.timer`);
  await guest.until(`grep 'would hold the kubelet at the next boot' ${MOTD}`);
  t.match((await gateReport(guest)).gate, { occasion: 'recheck', wouldHold: true, held: false });
  t.notOk(await guest.succeeds(`test -e ${STATE}/held`));

  await guest.run('systemctl restart kubelet-preflight; systemctl stop kubelet-preflight');
  const upgrade = await guest.run('echo >> /root/kubelet-preflight; /root/kubelet-preflight install');
  t.match(upgrade, /^wrote \/usr\/local\/bin\/kubelet-preflight\nchanged: [\s\S]*this node would be held/);
  await guest.run(`${MEND_RUNC}; systemctl start kubelet-preflight-recheck; ! test -e ${MOTD}`);
  await guest.run(`${AGENT} uninstall`);
  t.equal(await property(guest, 'MainPID'), pid);
  t.equal(await guest.run(`find /etc /run /usr/local -name '*kubelet-preflight*' -not -path '*.timer.d'`), '');
});

for (const [what, settings] of [
  ['never retries', '[Service]\nRestart=no'],
  ['retries slowly', '[Service]\nRestartSec=10min'],
  ['has used up its start limit', '[Unit]\nStartLimitIntervalSec=1h\nStartLimitBurst=1\n[Service]\nRestartSec=100ms'],
]) {
  t.test(`a held kubelet that ${what} is released in time too`, async (t) => {
    const guest = await gatedNode(t, 'enforce');
    await guest.write(OVERRIDE, settings);
    await guest.run(`${BREAK_RUNC}; systemctl daemon-reload`);
    t.notOk(await letsStart(guest));
    await guest.until('[ "$(journalctl _SYSTEMD_UNIT=kubelet.service | grep -c "is held")" -ge 2 ]');
    t.ok((await secondsToRetry(guest, MEND_RUNC)) < 15);
    await guest.waitForPod();
  });
}

t.test('a held kubelet that is stopped stays stopped; uninstall lets go of one that waits', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.write(OVERRIDE, '[Service]\nRestart=no\n');
  await guest.run(`${BREAK_RUNC}; systemctl daemon-reload`);
  t.notOk(await letsStart(guest));
  await guest.until('systemctl is-active kubelet-preflight-retry');
  await guest.run(`systemctl stop kubelet; ${MEND_RUNC}; sleep 14`);
  t.notOk(await wasStarted(guest));

  await guest.run(BREAK_RUNC);
  t.notOk(await letsStart(guest));
  await guest.until('systemctl is-active kubelet-preflight-retry');
  await guest.run(`${MEND_RUNC}; ${AGENT} uninstall`);
  await guest.waitForPod();
});

t.test('one command, or one kernel argument, turns the gate off', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run(`${BREAK_RUNC}; systemctl enable kubelet`);
  t.notOk(await letsStart(guest));
  await guest.run('touch /etc/kubelet-preflight/off');
  await guest.until(KUBELET_RUNS);
  t.notOk(await guest.succeeds(`test -e ${MOTD}`));

  await guest.run('rm /etc/kubelet-preflight/off');
  await guest.reboot({ kernelArgs: ['kubelet-preflight=off'] });
  await guest.until(KUBELET_RUNS);
  await guest.reboot();
  await guest.until(IS_HELD);
  t.notOk(await wasStarted(guest), 'without the argument it holds again');
});

t.test("an agent that hangs does not use up a kubelet's short start timeout", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.write(OVERRIDE, '[Service]\nTimeoutStartSec=15\n');
  await guest.write(AGENT, '#!/bin/sh\nexec sleep 999\n', 0o755);
  await guest.run('systemctl daemon-reload');
  t.ok(await letsStart(guest));
});

t.test('at boot a name gets a few seconds to resolve, and no more', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  const dnsStatus = async () => (await gateReport(guest)).checks.find(({ id }) => id === 'api-dns').status;
  await guest.write(CONFIG, 'mode: enforce\napi_server: https://api.lab.test:6443\n');
  await guest.run('systemctl enable kubelet');
  await guest.reboot();
  await guest.until(KUBELET_RUNS);
  t.equal(await dnsStatus(), 'fail');
  t.equal(await property(guest, 'Result', 'kubelet-preflight'), 'success', 'the gate ended by itself');

  // The name appears only once the gate has been refused an answer.
  await guest.write('/root/late', `echo 192.0.2.15 api.lab.test >> /etc/hosts`);
  await guest.write(
    '/etc/systemd/system/late-dns.service',
    `[Unit]
Before=kubelet.service
After=lab-container.service
[Service]
Type=forking
ExecStart=/usr/sbin/dnsmasq --no-resolv --no-hosts --local=/test/ --log-queries --log-facility=/run/queries
[Install]
WantedBy=multi-user.target
`,
  );
  await guest.write(
    '/etc/systemd/system/late-name.service',
    `[Service]
ExecStart=/bin/sh -c 'until grep -qs api.lab.test /run/queries; do sleep 0.05; done; sleep 0.5; sh /root/late'
[Install]
WantedBy=multi-user.target
`,
  );
  await guest.run('systemctl enable late-dns late-name');
  await guest.reboot();
  await guest.until(KUBELET_RUNS);
  t.not(await dnsStatus(), 'fail');
  t.notMatch(JSON.stringify(await journal(guest, '--unit kubelet-preflight')), 'fail[api-dns]');
});

t.test('where /usr is read-only, the binary goes to /opt/bin', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run(`${AGENT} uninstall; ${BREAK_RUNC}; mount --bind -o ro /usr /usr`);
  t.match(await guest.run('/root/kubelet-preflight install --mode enforce'), 'wrote /opt/bin/kubelet-preflight');
  t.notOk(await letsStart(guest));
  t.match(await guest.run('/opt/bin/kubelet-preflight install'), /^unchanged: /);
  await guest.run('/opt/bin/kubelet-preflight uninstall; ! test -e /opt/bin');
});

t.test("a verdict on a tree never reaches this machine's kubelet", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.run(BREAK_RUNC);
  t.match(await guest.attempt(`${AGENT} gate --root /`), { exitCode: 2, stderr: '--root needs --run-dir' });
  await guest.run(`${AGENT} gate --root / --run-dir /tmp/try; test -s /tmp/try/kubelet-preflight/report.json`);
  t.notOk(await guest.succeeds(`test -e ${STATE}`));
});
