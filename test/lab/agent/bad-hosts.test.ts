// The troubles that take root to stage.
import t from 'tap';
import { AGENT, bootContainer } from '../harness/index.ts';

const guest = await bootContainer(t);
await guest.installAgent();
const notPassed = (report) => JSON.stringify(report.checks.filter(({ status }) => !['pass', 'skip'].includes(status)));

t.test('a hung mount is named, and the other checks still report', async (t) => {
  // A FUSE mount whose daemon never answers.
  await guest.write(
    '/root/hang.sh',
    'exec 3<>/dev/fuse\nmount -i -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0 hung /var/lib/kubelet\nexec sleep infinity\n',
  );
  await guest.run('[ -e /dev/fuse ] || mknod /dev/fuse c 10 229; systemd-run --unit hang sh -e /root/hang.sh');
  await guest.until('grep -q "^hung " /proc/mounts', 60);
  const report = await guest.report();
  t.match(notPassed(report), 'the mount at /var/lib/kubelet did not answer');
  t.match(
    report.checks.find(({ id }) => id === 'units'),
    { status: 'pass' },
  );
  t.notOk(await guest.succeeds('pgrep -r D,S,R -x "stat|df"'), 'no child is left');
  await guest.run('systemctl stop hang; umount -l /var/lib/kubelet');
});

t.test('a device where a file should be', async (t) => {
  await guest.run('ln -sf /dev/zero /etc/default/kubelet');
  t.match(notPassed(await guest.report()), '/etc/default/kubelet is a device');
  await guest.run('rm /etc/default/kubelet');
});

t.test('a full or read-only disk keeps the old report whole', async (t) => {
  await guest.run('mkdir /srv/out; mount -t tmpfs -o size=8k x /srv/out; echo old > /srv/out/report');
  const write = () => guest.attempt(`${AGENT} --format json --output /srv/out/report`);
  t.match(await write(), { exitCode: 2, stderr: /cannot write \/srv\/out\/report: ENOSPC/ });
  await guest.run('mount -o remount,ro /srv/out');
  t.match(await write(), { exitCode: 2, stderr: /cannot write \/srv\/out\/report: EROFS/ });
  t.equal(await guest.run('ls -A /srv/out; cat /srv/out/report'), 'report\nold');
});

t.test('without root, it says what needs root, and fails nothing', async (t) => {
  await guest.run('chmod 600 /var/lib/kubelet/config.yaml');
  const { exitCode, stdout } = await guest.attempt(`runuser -u nobody -- ${AGENT}`);
  t.equal(exitCode, 0);
  t.match(stdout, 'reading /var/lib/kubelet/config.yaml needs root');
});
