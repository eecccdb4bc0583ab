title: The flags are in the rpm's environment file, on a host with the deb's unit.
base: kubeadm-containerd-1.7
files:
  /etc/sysconfig/kubelet: |
    KUBELET_EXTRA_ARGS=--max-pods=200
expect:
  verdict: warn
  names:
    - /etc/sysconfig/kubelet
  check: units
