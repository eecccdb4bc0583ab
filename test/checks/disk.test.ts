import t from 'tap';
import disk from '../../checks/disk.ts';
import { config, judging, kubelet, live } from '../support/system.ts';

const judged = judging(disk);
const GIB = 1024 ** 3;
const withFree = (gibibytes, inodes = 900) =>
  live(
    {},
    {
      'file-system-figures': (wanted) =>
        wanted.map(() => ({
          bytes: { total: 100 * GIB, free: gibibytes * GIB },
          inodes: { total: 1000, free: inodes },
        })),
    },
  );
const DEVICES = { '/dev/kmsg': '' };

t.test('space is judged by the default thresholds, and never holds the gate', async (t) => {
  t.match(await judged(DEVICES, withFree(50)), { status: 'pass', summary: '50 GiB free on /' });
  t.equal((await judged(DEVICES, withFree(17))).status, 'warn');
  t.match((await judged(DEVICES, withFree(11))).findings, [
    { status: 'fail', neverHolds: String, expected: /imagefs.available<15%/ },
  ]);
  t.match(await judged(DEVICES, withFree(50, 40)), { status: 'fail', summary: /short of inodes/ });
});

t.test('a threshold of its own replaces all the defaults', async (t) => {
  const files = { ...DEVICES, ...config('evictionHard: { nodefs.available: 2Gi }') };
  t.equal((await judged(files, withFree(3, 1))).status, 'pass');
  t.equal((await judged(files, withFree(1))).status, 'fail');
});

t.test('a full disk fails with eviction turned off too', async (t) => {
  const files = { ...DEVICES, ...config('evictionHard: { nodefs.available: "0%", imagefs.available: "100%" }') };
  t.equal((await judged(files, withFree(1))).status, 'pass');
  t.equal((await judged(files, withFree(0))).status, 'fail');
});

t.test('an ext4 with errors fails only where the mount table shows that writes have stopped', async (t) => {
  const base = 'system/disk-ext4-has-errors';
  const mounted = (options) => judged({ '/proc/mounts': { replace: [['ext4 rw', `ext4 ${options}`]] } }, { base });
  t.match((await mounted('ro')).findings, [{ effect: 'kubelet', fix: /fsck/, commands: undefined }]);
  t.match((await mounted('rw')).findings, [{ status: 'warn', message: /may refuse writes already/ }]);
});

t.test('one cause gives one finding', async (t) => {
  t.equal((await judged({}, { base: 'kubelet/root-filesystem-read-only' })).findings.length, 1);
  t.equal((await judged({}, { base: 'system/disk-root-dir-link-dangles' })).findings.length, 1);
});

t.test('a link into a disk that was not captured is unknown', async (t) => {
  const files = { '/etc/fstab': { append: '/dev/vdb /data xfs defaults 0 0\n' } };
  t.equal((await judged(files, { base: 'system/disk-root-dir-link-dangles' })).status, 'unknown');
});

t.test('from 1.30 the kubelet itself needs its log folder', async (t) => {
  const effectOn = async (version) => (await judged({ '/var/log/pods': '' }, kubelet(version))).findings[0].effect;
  t.same([await effectOn('1.29.4'), await effectOn('1.30.3')], ['pods', 'kubelet']);
});

t.test('the static /dev of a disk that is not running says nothing about /dev/kmsg', async (t) => {
  t.equal((await judged({ '/proc': null }, { base: 'system/kmsg-missing-in-a-container' })).status, 'unknown');
});

t.test('the directory behind a dead link is made only after a decision', async (t) => {
  const [finding] = (await judged({ '/var/log/pods': { link: '/data/pods' } })).findings;
  t.match(finding, { commands: undefined, manualCommands: ['mkdir -p /data/pods'], caution: /^Only if no disk/ });
});

t.test('no command is given that redaction would unquote', async (t) => {
  const [finding] = (await judged({ '/var/lib/kubelet/pods': { link: "/opt/token='$(touch ran)'" } })).findings;
  t.match(finding, { status: 'fail', commands: undefined, manualCommands: undefined });
});
