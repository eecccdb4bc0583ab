title: The unit runs the kubelet as a user other than root.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    User=kubelet
expect:
  verdict: warn
  names:
    - User=kubelet
  check: units
