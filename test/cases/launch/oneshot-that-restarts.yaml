title: A drop-in sets Type=oneshot, which systemd refuses beside Restart=always.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    Type=oneshot
expect: { verdict: fail, names: [ oneshot ] }
