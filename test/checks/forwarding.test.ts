import t from 'tap';
import forwarding from '../../checks/forwarding.ts';
import { judging, live } from '../support/system.ts';

const judged = judging(forwarding);

t.test('a module that was loaded by hand is lost at boot', async (t) => {
  t.match(await judged({}, live()), { status: 'warn', summary: /no modules-load.d file/ });
  t.equal((await judged({ '/etc/modules-load.d/k8s.conf': 'overlay\nbr_netfilter\n' }, live())).status, 'pass');
});

t.test("the runtime's unit may load the module", async (t) => {
  const files = {
    '/etc/systemd/system/containerd.service.d/m.conf': '[Service]\nExecStartPre=-/sbin/modprobe br_netfilter\n',
  };
  t.equal((await judged(files, { base: 'kubelet/br-netfilter-not-loaded' })).status, 'pass');
});

t.test('OKD turns forwarding off on purpose', async (t) => {
  t.equal((await judged({ '/proc/sys/net/ipv4/ip_forward': '0\n' }, { base: 'okd-worker-4.14' })).status, 'skip');
});

t.test('is unknown without /proc', async (t) => t.equal((await judged({ '/proc': null })).status, 'unknown'));
