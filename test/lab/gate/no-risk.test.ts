// The gate adds no risk of its own, and says nothing that is untrue.
import t from 'tap';
import {
  BAD_FLAG,
  BREAK_RUNC,
  CONFIG,
  DROP_INS,
  gatedNode,
  gateReport,
  IS_HELD,
  KUBELET_SERVES,
  letsStart,
  MEND_FLAG,
  MEND_RUNC,
  MOTD,
  reportSays,
  STATE,
} from './node.ts';

t.jobs = 3;

const UNITS = '/etc/systemd/system';

t.test("it holds, lets go and turns off whatever the kubelet's PATH is", async (t) => {
  const guest = await gatedNode(t, 'enforce');
  // systemd does not expand $PATH in an environment file.
  await guest.run(`mkdir -p /opt/bin; for name in mount umount losetup; do ln -s "$(command -v $name)" /opt/bin; done
    echo 'PATH=$PATH:/opt/bin' >> /etc/kubernetes/kubelet.env; ${BREAK_RUNC}`);
  t.notOk(await letsStart(guest));
  await guest.run('touch /etc/kubelet-preflight/off');
  await guest.until(KUBELET_SERVES);
  t.notOk(await guest.succeeds(`test -e ${STATE}/held`));

  await guest.run(`systemctl stop kubelet; lab-kill-pods; rm /etc/kubelet-preflight/off; ${MEND_RUNC}; ${BAD_FLAG}`);
  t.ok(await letsStart(guest));
  await guest.until(IS_HELD);
  await guest.run(MEND_FLAG);
  await guest.until(KUBELET_SERVES);
});

t.test('it judges the node once the units that the kubelet waits for are done', async (t) => {
  const guest = await gatedNode(t, 'report');
  await guest.write(`${UNITS}/slow-disk.service`, '[Service]\nType=oneshot\nExecStart=/bin/sleep 2\n');
  await guest.write(
    `${UNITS}/srv-k.mount`,
    '[Unit]\nDefaultDependencies=no\nRequires=slow-disk.service\nAfter=slow-disk.service\n[Mount]\nWhat=/srv/disk\nWhere=/srv/k\nType=none\nOptions=bind\n',
  );
  await guest.write(`${DROP_INS}/20-disk.conf`, '[Unit]\nRequiresMountsFor=/srv/k\n');
  await guest.run(`mkdir -p /srv/k /srv/disk; cp /var/lib/kubelet/config.yaml /srv/disk; systemctl daemon-reload
    echo KUBELET_EXTRA_ARGS=--config=/srv/k/config.yaml > /etc/default/kubelet`);
  t.ok(await letsStart(guest));
  t.not((await gateReport(guest)).verdict, 'fail');
  t.notOk(await guest.succeeds('journalctl --unit kubelet-preflight | grep -F "fail["'));
});

t.test('it adds no wait and no ordering cycle', async (t) => {
  const guest = await gatedNode(t, 'report');
  await guest.write(
    `${UNITS}/crio.service`,
    '[Service]\nType=notify\nExecStart=/bin/sleep infinity\nTimeoutStartSec=0\n',
  );
  // A name server's unit as Debian's dnsmasq has it, which a site starts after the kubelet.
  await guest.write(
    `${UNITS}/local-dns.service`,
    '[Unit]\nAfter=kubelet.service\nBefore=nss-lookup.target\nWants=nss-lookup.target\n[Service]\nExecStart=/bin/sleep infinity\n',
  );
  await guest.write(`${UNITS}/site.target`, '[Unit]\nWants=kubelet.service local-dns.service\n');
  await guest.run('systemctl daemon-reload; systemctl --no-block start crio');
  t.notMatch((await guest.attempt('systemd-analyze verify --man=no site.target')).stderr, 'cycle');
  t.ok(await letsStart(guest), 'a runtime that is not used hangs');
  t.equal((await gateReport(guest)).gate.action, 'passed', 'and the gate ran');
  await guest.run('touch /etc/kubelet-preflight/off');
  t.ok(await letsStart(guest), 'the same with the gate off');
});

t.test('a start that never comes to the gate is reported on, and is not called held', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  await guest.write(`${DROP_INS}/20-env.conf`, '[Service]\nEnvironmentFile=/etc/absent.env\n');
  await guest.run('systemctl daemon-reload');
  t.notOk(await letsStart(guest));
  await guest.until(`grep -F 'fail[units]' ${MOTD}`);
  t.match((await gateReport(guest)).gate, { held: false, action: 'not-asked' });

  await guest.write(`${DROP_INS}/zzz-last.conf`, '[Service]\nExecStartPre=\n');
  await guest.run(`rm ${DROP_INS}/20-env.conf; ${BREAK_RUNC}; systemctl daemon-reload`);
  t.ok(await letsStart(guest), 'a later drop-in takes the gate out');
  await guest.until(reportSays('.gate.holdingChecks | index("units") | not'));
  t.match((await gateReport(guest)).gate, { wouldHold: true, held: false });
  t.notMatch(await guest.run(`cat ${MOTD}`), 'is held');
});

t.test('after the first start of a boot, the kubelet does not wait for a name server that is silent', async (t) => {
  const guest = await gatedNode(t, 'report');
  const dnsTime = (duration) =>
    guest.write(CONFIG, `api_server: https://api.lab.test:6443\ntimeouts: {dns: ${duration}, check: 60s}\n`);
  const dns = async () => (await gateReport(guest)).checks.find(({ id }) => id === 'api-dns').status;
  await guest.run('systemd-run --unit silent socat -u UDP-RECV:53 /dev/null');
  await guest.until('ss --listening --udp --numeric | grep :53');
  await dnsTime('1s');
  t.ok(await letsStart(guest));
  t.equal(await dns(), 'fail');

  // Were this waited for, the gate's deadline would cut it off, and the result would be unknown.
  await dnsTime('50s');
  t.ok(await letsStart(guest));
  t.equal(await dns(), 'fail', 'the earlier result stands');
  await guest.run(`systemctl stop silent; echo 192.0.2.15 api.lab.test >> /etc/hosts`);
  await dnsTime('1s');
  t.ok(await letsStart(guest));
  await guest.until(reportSays('.checks[] | select(.id == "api-dns") | .status != "fail"'));
});
