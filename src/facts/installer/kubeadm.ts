import { changeIn, type Installer } from './installer.ts';

export const kubeadm: Installer = {
  name: 'kubeadm',
  // minikube writes kubeadm's flags out.
  isPresent: ({ mentions }) =>
    mentions('KUBELET_KUBEADM_ARGS') ||
    mentions('kubeadm-flags.env') ||
    (mentions('/etc/kubernetes/bootstrap-kubelet.conf') && mentions('/var/lib/kubelet/config.yaml')),
  recovery: {
    // kubeadm first makes a backup of the file, and gives up if there is none.
    config:
      'Copy it from another node, or touch it and run "kubeadm upgrade node phase kubelet-config", which fetches it from the cluster.',
    credentials: (kubeconfig) =>
      `run kubeadm kubeconfig user --org system:nodes --client-name system:node:NODE on a control-plane node, save the output here as ${kubeconfig}, and restart the kubelet; or run kubeadm reset and join again`,
  },
  upgrading: { by: 'kubeadm upgrade', provided: 'Run kubeadm upgrade before the new kubelet starts.', mostMinors: 1 },
  owns: [
    {
      paths: /^\/var\/lib\/kubelet\/kubeadm-flags\.env$/,
      atUpgrade: { 'flag.container-runtime': '1.26', 'flag.pod-infra-container-image': '1.35' },
    },
    {
      paths: /^\/var\/lib\/kubelet\/config\.yaml$/,
      rewritten: 'at each kubeadm upgrade',
      permanent: changeIn('the kubelet-config ConfigMap in kube-system'),
    },
    {
      paths: /^(?:\/usr)?\/lib\/systemd\/system\/kubelet\.service(?:\.d\/10-kubeadm\.conf)?$/,
      rewritten: 'with each new package',
      permanent: changeIn('a drop-in under /etc/systemd/system/kubelet.service.d'),
    },
  ],
};
