title: The flags use STATE_DIRECTORY, which systemd sets.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    StateDirectory=kubelet
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_KUBEADM_ARGS --root-dir=${STATE_DIRECTORY} --config=${STATE_DIRECTORY}/config.yaml
expect: { verdict: pass }
