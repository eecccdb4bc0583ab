title: An LXC container has no /dev/kmsg.
base: kubeadm-containerd-1.7
files:
  /dev/console: ""
expect:
  verdict: fail
  check: disk
  names: ["/dev/kmsg"]
