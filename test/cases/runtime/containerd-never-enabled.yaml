title: containerd was started by hand and never enabled, so it is gone after a reboot.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/multi-user.target.wants/containerd.service: null
  /run/containerd: null
expect:
  verdict: fail
  check: runtime-endpoint
  names: [containerd.service, enable]
