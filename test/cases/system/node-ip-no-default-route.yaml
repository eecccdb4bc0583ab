title: The host has no default route, and its name stands for loopback.
base: kubeadm-containerd-1.7
files:
  /proc/net/route: "Iface\tDestination\n"
  /etc/hosts: "127.0.1.1 node1\n"
expect:
  verdict: warn
  check: node-ip
  names: ["default route"]
