title: MicroK8s was installed with the OS, and holds the port over IPv6.
base: kubeadm-containerd-1.7
files:
  /proc/net/tcp6: "  sl  local_address\n   1: 00000000000000000000000000000000:280A 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 31337 1\n"
  /proc/812/comm: "kubelite\n"
  /proc/812/cgroup: "0::/system.slice/snap.microk8s.daemon-kubelite.service\n"
  /proc/812/fd/7: { link: "socket:[31337]" }
expect:
  verdict: fail
  check: ports
  names: ["10250", "kubelite"]
