import t from 'tap';
import { bootContainer } from './harness/index.ts';

const CONFIG = '/var/lib/kubelet/config.yaml';
const OF_THE_HOST = 'swap,cgroups,kernel-defaults,resolv-conf,node-name,node-ip,ports,disk,inotify,host-tools';

async function runningNode(t) {
  const guest = await bootContainer(t);
  await guest.installAgent();
  await guest.startNode();
  const check = async (id) => (await guest.report('--only', id)).checks[0];
  const applyFix = ({ findings }) => guest.run((findings[0].commands ?? findings[0].manualCommands).join('\n'));
  const untilCrashed = () => guest.until('systemctl show -P SubState kubelet | grep -q auto-restart', 90);
  const untilHealthy = () => guest.until('curl -sf http://127.0.0.1:10248/healthz', 90);
  await untilHealthy();
  return { guest, check, applyFix, untilCrashed, untilHealthy };
}

t.test('tells what runs from what is on disk', async (t) => {
  const { guest, check, applyFix, untilCrashed, untilHealthy } = await runningNode(t);
  const healthy = await guest.report('--only', `${OF_THE_HOST},pending-restart,kubelet-health`);
  t.same(
    healthy.checks.filter(({ status }) => status !== 'pass'),
    [],
    'a healthy node passes, and holds its own ports',
  );
  t.equal(healthy.host.kubelet, 'running');

  await guest.run('echo KUBELET_EXTRA_ARGS=--max-pods=50 > /etc/default/kubelet');
  const changed = await check('pending-restart');
  t.match(changed.findings[0], { status: 'warn', message: /gained --max-pods=50/ });
  await applyFix(changed);
  await untilHealthy();
  t.equal((await check('pending-restart')).status, 'pass', 'the restart ends the warning');

  await guest.run('ln -sf /opt/k8s/1.30.3/kubelet /usr/local/bin/; echo >> /etc/containerd/config.toml');
  t.match((await check('pending-restart')).findings, [
    { message: /kubelet was replaced/ },
    { message: /config.toml changed/ },
  ]);

  // The long pause keeps the kubelet between two starts for as long as the test looks.
  const dropIn = '/etc/systemd/system/kubelet.service.d/site.conf';
  await guest.write(
    dropIn,
    '[Service]\nRestartSec=1h\nExecStart=\nExecStart=/usr/local/bin/kubelet --network-plugin=cni\n',
  );
  t.match((await guest.attempt('kubelet-preflight')).stdout, 'is running, but will fail at its next start');
  await guest.run('systemctl daemon-reload; systemctl restart kubelet');
  await untilCrashed();
  await guest.run('journalctl --sync');
  t.match((await check('kubelet-health')).findings[0], { status: 'fail', message: /unknown flag: --network-plugin/ });

  await guest.write(dropIn, '[Service]\nRestartSec=1h\n');
  const fixed = await guest.report();
  t.match(fixed, { verdict: 'warn', host: { kubelet: 'failing' }, gate: { wouldHold: false } });
  t.match(fixed.checks.find(({ id }) => id === 'pending-restart').summary, 'systemd has not loaded');
});

const LISTEN = 'systemd-run --unit=site-agent socat TCP6-LISTEN:10250,reuseaddr,fork /dev/null';

const CURABLE = [
  ['ports', `${LISTEN}; until ss -ltn | grep -q :10250; do sleep 0.1; done`],
  ['ports', `echo 'address: 192.0.2.99' >> ${CONFIG}`],
  ['disk', 'mount --bind /var/lib/kubelet /var/lib/kubelet; mount -o remount,bind,ro /var/lib/kubelet'],
  ['disk', 'rm -r /var/lib/kubelet/plugins; ln -s /data/plugins /var/lib/kubelet/plugins'],
  ['disk', 'rm /dev/kmsg'],
];

t.test('a fault of the host that fails does stop the kubelet, and its fix cures that', async (t) => {
  const { guest, check, applyFix, untilCrashed, untilHealthy } = await runningNode(t);
  const stops = async (id, fault) => {
    await guest.run(`systemctl stop kubelet; ${fault}`);
    const result = await check(id);
    t.match(result.findings[0], { status: 'fail', effect: 'kubelet' }, result.summary);
    await guest.run('systemctl start kubelet');
    await untilCrashed();
    return result;
  };
  for (const [id, fault] of CURABLE) {
    await applyFix(await stops(id, fault));
    t.equal((await check(id)).status, 'pass');
    await guest.run('systemctl restart kubelet');
    await untilHealthy();
  }
  await stops('node-ip', 'echo KUBELET_EXTRA_ARGS=--node-ip=192.0.2.15,192.0.2.16 > /etc/default/kubelet');
});
