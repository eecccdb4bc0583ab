title: The shell finds the config through a pattern.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/bin/sh -c 'exec /usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_KUBEADM_ARGS --config /var/lib/kubelet/conf*.yaml'
expect: { verdict: pass }
