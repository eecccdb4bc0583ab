import t from 'tap';
import { builtInChecks } from '../../checks/index.ts';
import { reportOn } from '../support/inspect.ts';

const base = 'kubeadm-containerd-1.7';
const asSosreport = {
  '/sos_commands/host/hostname': 'node1\n',
  '/usr/bin': null,
  '/usr/sbin': null,
  '/opt': null,
  '/var': null,
  '/run': null,
  '/etc/containerd': null,
};
const having = async (status, files) =>
  (await reportOn(builtInChecks, { base, files })).checks.filter((check) => check.status === status);

for (const area of ['/usr', '/usr/bin', '/run', '/proc', '/sys', '/var']) {
  t.test(`a tree without ${area} fails nothing`, async (t) => t.same(await having('fail', { [area]: null }), []));
}

t.test('what sos leaves out is unknown, and a flag that it shows is still judged', async (t) => {
  t.same(await having('fail', asSosreport), []);
  const flags = (await having('unknown', asSosreport)).find(({ id }) => id === 'kubelet-flags');
  t.match(flags.summary, '/var/lib/kubelet/kubeadm-flags.env, which was not captured');
  const broken = { ...asSosreport, '/etc/default/kubelet': 'KUBELET_EXTRA_ARGS=--network-plugin=cni\n' };
  t.match(await having('fail', broken), [{ id: 'kubelet-flags', summary: /--network-plugin/ }]);
});
