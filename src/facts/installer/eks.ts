import { changeIn, type Installer, type OwnedFiles, ownFlags } from './installer.ts';

function owned(paths: RegExp, field: string): OwnedFiles {
  return {
    paths,
    rewritten: 'at each boot',
    permanent: changeIn(`${field} of the NodeConfig in the node's user data`),
  };
}

export const eks: Installer = {
  name: 'nodeadm',
  isPresent: ({ has }) => has('/etc/systemd/system/nodeadm-config.service'),
  upgrading: { by: 'nodeadm', provided: 'Replace the node with one from the image for the new version.' },
  owns: [
    owned(/^\/etc\/containerd\/config\.toml$/, 'spec.containerd.config'),
    {
      ...owned(/^\/etc\/kubernetes\/kubelet\/config\.json(?:$|\.d\/\d\d-nodeadm\.conf$)/, 'spec.kubelet.config'),
      atUpgrade: { 'kubelet.featureGates.KubeletCredentialProviders': 'always' },
    },
    {
      ...owned(/^\/etc\/eks\/kubelet\/environment$/, 'spec.kubelet.flags'),
      atUpgrade: ownFlags('container-runtime', 'pod-infra-container-image'),
    },
    owned(/^\/var\/lib\/kubelet\/kubeconfig$|^\/etc\/kubernetes\/pki\/ca\.crt$/, 'spec.cluster'),
  ],
};
