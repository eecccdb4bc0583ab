// What only systemd and the journal know: a unit that the kubelet waits for, and an exit that no file explains.
import t from 'tap';
import { DROP_INS, gatedNode, MOTD } from './gate/node.ts';

const UNITS = '/etc/systemd/system';
const SCRIPT = '/usr/local/bin/site-disk';

t.test('names what keeps the kubelet from running', async (t) => {
  const guest = await gatedNode(t, 'enforce');
  const failures = async () => {
    await guest.run('journalctl --sync');
    const { checks, gate } = await guest.report();
    t.equal(gate.wouldHold, false);
    return checks.flatMap(({ findings }) => findings.filter(({ status }) => status === 'fail'));
  };
  const script = (text) => guest.write(SCRIPT, `#!/bin/sh\n${text}\n`, 0o755);
  const told = (words) =>
    guest.until(`grep '${words}' ${MOTD} && journalctl -t kubelet-preflight -p err | grep '${words}'`, 300);
  await guest.write(
    `${UNITS}/site-disk.service`,
    `[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=${SCRIPT}\n`,
  );
  await guest.write(`${UNITS}/site.target`, '[Unit]\nRequires=site-disk.service\n');
  await guest.write(`${DROP_INS}/site.conf`, '[Unit]\nRequires=site.target\nAfter=site.target\n');

  await script('echo "error: no such volume, password=hunter2"; sleep 1; exit 1');
  await guest.run(
    'systemctl stop kubelet; systemctl daemon-reload; systemctl start containerd; ! systemctl start kubelet',
  );
  const failed = await failures();
  t.match(failed, { length: 1, 0: { cause: 'required-unit-failed', message: /site\.target.*no such volume/ } });
  t.notMatch(JSON.stringify(failed), 'hunter2');
  await told('requires site-disk.service, which has failed');

  await script('echo "waiting for the volume"; sleep 3600');
  t.same(await failures(), [], 'a unit that has been changed since it failed is no failure');
  await guest.run('systemctl start --no-block kubelet');
  await told('waits for site-disk.service, which hangs');
  t.match(await failures(), { length: 1, 0: { cause: 'required-unit-hangs', message: /waiting for the volume/ } });

  await script('true');
  await guest.write(`${DROP_INS}/strict.conf`, '[Service]\nRestartSec=1h\nRestrictAddressFamilies=AF_UNIX\n');
  await guest.run('systemctl stop kubelet site-disk; systemctl daemon-reload; systemctl start kubelet');
  await guest.until('systemctl show -P SubState kubelet | grep auto-restart');
  await guest.run('journalctl --sync');
  const { checks } = await guest.report('--only', 'kubelet-health');
  t.match(checks[0].findings, [{ status: 'fail', basis: 'seen', message: /It said: .*address family not supported/ }]);
  await guest.run('kubelet-preflight snapshot --output /root/node.json');
  t.match(await guest.report('--snapshot', '/root/node.json', '--only', 'kubelet-health'), { verdict: 'fail' });

  await guest.write(`${DROP_INS}/strict.conf`, '[Service]\nRestartSec=1h\n');
  t.same(await failures(), [], 'a fault that only waits for the restart is no failure');
});
