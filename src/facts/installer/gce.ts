import { changeIn, type Installer } from './installer.ts';

export const gce: Installer = {
  name: "GCE's configure-helper.sh",
  isPresent: ({ has }) => has('/home/kubernetes/bin/configure-helper.sh'),
  owns: [
    {
      paths:
        /^\/etc\/(?:default\/kubelet|containerd\/config\.toml|systemd\/system\/kubelet\.service)$|^\/home\/kubernetes\/kubelet-config\.yaml$/,
      rewritten: 'at each boot',
      permanent: changeIn(
        "the instance template's kube-env or kubelet-config metadata, or on GKE the node pool's system config",
      ),
    },
  ],
};
