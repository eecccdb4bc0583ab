// Which labels are asked for. ../selinux/enforcing.test.ts shows that a policy accepts them.
import { execa } from 'execa';
import t from 'tap';
import { writeCase } from '../../support/tree.ts';
import { builtAgent, createContainer } from '../harness/index.ts';

t.test("in a tree, the real setfiles labels the new files by the tree's own policy", async (t) => {
  const { root } = await writeCase({
    base: 'hosts/okd-worker-4.14',
    files: {
      '/etc/selinux/config': 'SELINUX=enforcing\nSELINUXTYPE=targeted\n',
      '/etc/selinux/targeted/contexts/files/file_contexts': [
        '/.* system_u:object_r:default_t:s0',
        '/etc/systemd/system(/.*)? system_u:object_r:systemd_unit_file_t:s0',
        '/var/usrlocal/bin(/.*)? system_u:object_r:bin_t:s0\n',
      ].join('\n'),
    },
  });
  const { stdout } = await execa(builtAgent(), ['install', '--root', root], { extendEnv: false, env: {} });
  t.notMatch(stdout, 'not restored');
  const label = async (path) => (await execa`getfattr --only-values --name security.selinux ${root}${path}`).stdout;
  t.match(await label('/var/usrlocal/bin/kubelet-preflight'), ':bin_t:');
  t.match(await label('/etc/systemd/system/kubelet.service.d/zz-kubelet-preflight.conf'), ':systemd_unit_file_t:');
});

t.test('on a host with SELinux, restorecon is given every new file and folder', async (t) => {
  const guest = await createContainer(t);
  await guest.installAgent('/root/kubelet-preflight');
  await guest.boot();
  await guest.write('/usr/sbin/restorecon', '#!/bin/sh\nprintf "%s\\n" "$@" > /run/relabelled\n', 0o755);
  const pretend = 'mount -t tmpfs none /sys/fs; mkdir /sys/fs/selinux; echo 1 > /sys/fs/selinux/enforce';
  await guest.run(`unshare --mount sh -ec '${pretend}; /root/kubelet-preflight install'`);
  const added = await guest.run(
    `find /etc /usr/local -path '*kubelet-preflight*' -o -name '*.service.wants' -newer /usr/sbin/restorecon`,
  );
  t.same((await guest.run('cat /run/relabelled')).split('\n').sort(), added.split('\n').sort());
});
