title: "/etc/hostname was edited after the node joined."
base: kubeadm-containerd-1.7
files:
  /etc/hostname: "node2\n"
expect:
  verdict: warn
  check: node-name
  names: ["node2"]
