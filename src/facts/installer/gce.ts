import { changeIn, type Installer, ownFlags } from './installer.ts';

export const gce: Installer = {
  name: "GCE's configure-helper.sh",
  isPresent: ({ has }) => has('/home/kubernetes/bin/configure-helper.sh'),
  upgrading: {
    by: 'the new instance template',
    provided: 'Replace the node with one from the template for the new version.',
  },
  owns: [
    {
      paths:
        /^\/etc\/(?:default\/kubelet|containerd\/config\.toml|systemd\/system\/kubelet\.service)$|^\/home\/kubernetes\/kubelet-config\.yaml$/,
      atUpgrade: ownFlags('pod-infra-container-image'),
      rewritten: 'at each boot',
      permanent: changeIn(
        "the instance template's kube-env or kubelet-config metadata, or on GKE the node pool's system config",
      ),
    },
  ],
};
