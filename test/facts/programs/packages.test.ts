import t from 'tap';
import { kubeletVersion } from '../../../src/facts/kubelet/launch.ts';
import { factOf } from '../../support/inspect.ts';

const versionIn = async (files, base = 'kubeadm-containerd-1.7') =>
  (await factOf(kubeletVersion, { base, assume: { kubelet: null }, files })).text;
const dpkg = (status) => ({
  '/var/lib/dpkg/status': `Package: kubectl\nStatus: install ok installed\nVersion: 1.2.3\n\nPackage: kubelet\nStatus: ${status}\nSection: admin\nVersion: 1.31.2-1.1\n`,
});

t.equal(await versionIn(dpkg('hold ok installed')), '1.31.2');
t.equal(await versionIn({ '/installed-debs': 'ii  kubelet   1:1.28.9-00  amd64  Node Agent\n' }), '1.28.9');
t.equal(
  await versionIn({ '/installed-rpms': 'kubelet-tools-9.9-1.x86_64  Mon\nkubelet-1.30.1-150500.1.1.x86_64  Mon\n' }),
  '1.30.1',
);
await t.rejects(
  versionIn(dpkg('deinstall ok config-files')),
  { message: /--assume kubelet=VERSION/ },
  'a removed package tells nothing',
);
await t.rejects(
  versionIn(dpkg('install ok installed'), 'kubespray-containerd'),
  { message: /not known/ },
  'nor one that is not what runs',
);
