import t from 'tap';
import kernel from '../../checks/kernel.ts';
import { judging, kubelet } from '../support/system.ts';

const judged = judging(kernel);
const release = (text) => ({ '/proc/sys/kernel/osrelease': `${text}\n` });

t.test('the floor follows the cgroup version and the kubelet', async (t) => {
  t.match(await judged(release('5.4.0-90-generic')), { status: 'warn', summary: /5\.8/ });
  const onV1 = (version) =>
    judged(release('4.15.0-20-generic'), { base: 'kubelet/cgroup-v1-on-1-35', ...kubelet(version) });
  t.equal((await onV1('1.31.4')).status, 'pass');
  t.match(await onV1('1.32.3'), { status: 'warn', summary: /4\.19/ });
});

t.test("RHEL 8's backports count", async (t) => {
  t.equal((await judged(release('4.18.0-553.el8_10.x86_64'), kubelet('1.33.4'))).status, 'pass');
});

t.test('overlay need not be loaded, only loadable', async (t) => {
  const modules = (text) => ({
    '/proc/filesystems': '\text4\n',
    '/usr/lib/modules/6.8.0-45-generic/modules.dep': text,
  });
  t.equal((await judged(modules('kernel/fs/overlayfs/overlay.ko.zst:\n'))).status, 'pass');
  t.match(await judged(modules('kernel/fs/xfs/xfs.ko:\n')), { status: 'warn', summary: /no overlay/ });
});
