title: Another program holds the health port.
base: kubeadm-containerd-1.7
files:
  /proc/net/tcp:
    { append: "   1: 0100007F:2808 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 31337 1\n" }
  /proc/812/comm: "agent\n"
  /proc/812/cgroup: "0::/system.slice/agent.service\n"
  /proc/812/fd/7: { link: "socket:[31337]" }
expect:
  verdict: warn
  check: ports
  names: ["10248"]
