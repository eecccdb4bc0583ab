import t from 'tap';
import hostResources from '../../checks/host-resources.ts';
import { judging, live } from '../support/system.ts';

const judged = judging(hostResources);
const SMALL = { '/sys/devices/system/cpu/online': '0\n', '/proc/meminfo': 'MemTotal: 1000000 kB\n' };

t.test('only a control plane has a minimum under kubeadm', async (t) => {
  t.match(await judged(SMALL), { status: 'pass', summary: '1 CPU and 976.6 MiB of memory' });
  t.match((await judged({ ...SMALL, '/etc/kubernetes/manifests/kube-apiserver.yaml': '' })).findings, [
    { status: 'warn', expected: 'at least 2' },
    { status: 'warn', expected: 'at least 1700 MiB' },
  ]);
});

t.test('a bootstrap host needs more', async (t) => {
  t.match(await judged(SMALL, { base: 'okd-bootstrap-4.12' }), { status: 'warn', summary: /OKD bootstrap/ });
});

t.test('warns of memory below the eviction threshold', async (t) => {
  const memory = (available) => live({}, { 'memory-figures': () => ({ total: 2 ** 33, available }) });
  t.equal((await judged({}, memory(2 ** 26))).status, 'warn');
  t.equal((await judged({}, memory(2 ** 27))).status, 'pass');
});

const KVM64 = 'fpu sse sse2 lm pni cx16 lahf_lm';
const NEHALEM = `${KVM64} ssse3 sse4_1 sse4_2 popcnt`;
const oldCpu = ({ findings }) => findings.find(({ cause }) => cause === 'cpu-too-old');

t.test('warns of a CPU below the level that the system is built for', async (t) => {
  const on = async (release, flags) => {
    const os = `NAME=RHEL\nPLATFORM_ID=platform:el${release}\n`;
    return oldCpu(await judged({ ...SMALL, '/etc/os-release': os, '/proc/cpuinfo': `flags\t: ${flags}\n` }));
  };
  t.match(await on(9, KVM64), { status: 'warn', message: /x86-64-v2.*sse4_2/ });
  t.match(await on(10, NEHALEM), { status: 'warn', message: /x86-64-v3.*avx2/ });
  t.same([await on(9, NEHALEM), await on(8, KVM64), await on(9, 'fp asimd')], [undefined, undefined, undefined]);
});

t.test('asks for the CPU flags of a live OKD host, and of no other', async (t) => {
  const state = live(
    {},
    { 'cpu-flags': () => KVM64, 'memory-figures': () => ({ total: 2 ** 34, available: 2 ** 33 }) },
  );
  const fedora = { ...SMALL, '/etc/os-release': 'ID=fedora\n' };
  t.ok(oldCpu(await judged(fedora, { base: 'okd-worker-4.14', ...state })));
  t.notOk(oldCpu(await judged(fedora, state)));
});
