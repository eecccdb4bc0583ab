title: The packaged environment file blanks the flags that a drop-in sets.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    Environment="KUBELET_EXTRA_ARGS=--node-ip=192.0.2.11"
expect:
  verdict: warn
  names:
    - /etc/default/kubelet
    - 20-local.conf
  check: units
