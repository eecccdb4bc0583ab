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
