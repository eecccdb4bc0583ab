import t from 'tap';
import cgroups from '../../checks/cgroups.ts';
import { config, flags, judging, kubelet } from '../support/system.ts';

const judged = judging(cgroups);
const onV1 = (files, version) => judged(files, { base: 'kubelet/cgroup-v1-on-1-35', ...kubelet(version) });

t.test('failCgroupV1 follows the version, the config and the flag', async (t) => {
  t.equal((await onV1({}, '1.34.3')).status, 'pass');
  t.equal((await onV1(config('failCgroupV1: true'), '1.30.3')).status, 'pass');
  t.equal((await onV1(config('failCgroupV1: true'), '1.31.4')).status, 'fail');
  t.equal((await onV1(flags('--fail-cgroupv1=false'), '1.35.0')).status, 'pass');
  t.equal((await onV1({}, null)).status, 'unknown');
});

t.test('a hybrid host is on v1', async (t) => {
  const hybrid = { '/proc/mounts': { append: 'cgroup2 /sys/fs/cgroup/unified cgroup2 rw 0 0\n' } };
  t.equal((await onV1(hybrid, '1.35.0')).status, 'fail');
});

t.test('singleProcessOOMKill: false needs v2', async (t) => {
  t.match(await onV1(config('singleProcessOOMKill: false'), '1.32.3'), { status: 'fail', summary: /singleProcess/ });
});

t.test('pids is required on v1 through 1.21', async (t) => {
  const files = { '/proc/mounts': { replace: [['cgroup /sys/fs/cgroup/pids cgroup rw,relatime,pids 0 0\n', '']] } };
  t.equal((await onV1(files, '1.21.2')).status, 'fail');
  t.equal((await onV1(files, '1.22.4')).status, 'warn');
});

t.test('a read-only cgroup2 mount fails', async (t) => {
  const files = { '/proc/mounts': { replace: [['cgroup2 rw', 'cgroup2 ro']] } };
  t.match(await judged(files), { status: 'fail', summary: /read-only/ });
});

t.test('what a tree lacks is unknown', async (t) => {
  t.equal((await judged({ '/sys': null })).status, 'unknown');
  t.equal((await judged({ '/sys': null, '/proc': null })).status, 'unknown');
  t.equal((await judged({ '/proc': null })).status, 'pass');
});

t.test('a bootc host takes kernel arguments from its image', async (t) => {
  const ostree = { '/run/ostree-booted': '', '/sysroot': { dir: true } };
  const bootc = { ...ostree, '/usr/bin/bootc': { program: 'x86_64' } };
  const advice = async (files) => JSON.stringify((await onV1(files, '1.35.0')).findings[0]);
  t.match(await advice(bootc), /\/usr\/lib\/bootc\/kargs\.d.*bootc upgrade/);
  t.match(await advice(ostree), 'rpm-ostree kargs');
  t.match(await advice({ ...bootc, '/etc/os-release': 'ID=fedora\nVARIANT_ID=coreos\n' }), 'rpm-ostree kargs');
});
