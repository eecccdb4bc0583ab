import { changeIn, type Installer, type OwnedFiles, ownFlags } from './installer.ts';

function owned(paths: RegExp, field: string): OwnedFiles {
  return {
    paths,
    rewritten: 'at each boot',
    permanent: changeIn(`${field} with kops edit cluster, and roll the nodes`),
  };
}

export const kops: Installer = {
  name: "kOps's nodeup",
  isPresent: ({ has }) =>
    ['/usr/lib', '/lib', '/etc'].some((top) => has(`${top}/systemd/system/kops-configuration.service`)),
  upgrading: { by: 'kOps', provided: 'Upgrade kOps itself first, and roll the nodes.' },
  owns: [
    owned(/^\/etc\/containerd\/config(?:-kops)?\.toml$|^\/etc\/sysconfig\/containerd$/, 'spec.containerd'),
    {
      ...owned(
        /^\/etc\/sysconfig\/kubelet$|^\/var\/lib\/kubelet\/kubelet\.conf$|\/systemd\/system\/kubelet\.service$/,
        'spec.kubelet',
      ),
      atUpgrade: ownFlags('pod-infra-container-image'),
    },
  ],
};
