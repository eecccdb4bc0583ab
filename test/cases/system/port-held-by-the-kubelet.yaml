title: The node's own kubelet is running.
base: kubeadm-containerd-1.7
files:
  /proc/net/tcp6: "  sl  local_address\n   1: 00000000000000000000000000000000:280A 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 31337 1\n"
  /proc/812/comm: "kubelet\n"
  /proc/812/cgroup: "0::/system.slice/kubelet.service\n"
  /proc/812/fd/7: { link: "socket:[31337]" }
expect:
  verdict: pass
  check: ports
