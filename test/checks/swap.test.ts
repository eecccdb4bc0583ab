import t from 'tap';
import swap from '../../checks/swap.ts';
import { config, judging, kubelet, live } from '../support/system.ts';

const judged = judging(swap);
const ON = { '/proc/swaps': { append: '/my\\040swap file 1024 0 -2\n' } };
const FSTAB = { '/etc/fstab': { append: '/swap.img none swap sw 0 0\n' } };

t.test('the fix turns swap off now and at boot', async (t) => {
  t.match((await judged({ ...ON, ...FSTAB })).findings[0], {
    effect: 'kubelet',
    message: /\(\/my swap\)/,
    commands: ['swapoff -a', "sed -i --follow-symlinks '2s|^|#|' /etc/fstab"],
  });
});

t.test('only warns where an earlier unit has run swapoff, and may not run again', async (t) => {
  const earlier = {
    '/etc/systemd/system/kubelet.service.d/20-site.conf': '[Unit]\nRequires=prepare.service\nAfter=prepare.service\n',
    '/etc/systemd/system/prepare.service': '[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/sbin/swapoff -a\n',
  };
  t.equal((await judged({ ...ON, ...earlier })).status, 'warn');
});

t.test('a swap file that is gone does not return', async (t) => {
  t.equal((await judged(FSTAB, live())).status, 'pass');
  t.equal((await judged({ ...FSTAB, '/swap.img': '' }, live())).status, 'warn');
});

t.test('without /proc, only the next boot can be judged', async (t) => {
  t.equal((await judged({ '/proc': null })).status, 'unknown');
  t.equal((await judged({ '/proc': null, ...FSTAB })).status, 'warn');
});

t.test('LimitedSwap fails on cgroup v1 from 1.30', async (t) => {
  const limited = config('memorySwap: { swapBehavior: LimitedSwap }\nfeatureGates: { NodeSwap: true }');
  const base = 'kubelet/cgroup-v1-on-1-35';
  t.match(await judged(limited, { base, ...kubelet('1.30.3') }), { status: 'fail', summary: /LimitedSwap/ });
  t.equal((await judged(limited, { base, ...kubelet('1.29.4') })).status, 'pass');
  t.equal((await judged(limited, kubelet('1.30.3'))).status, 'pass');
});
