title: DHCP gave the host another address than --node-ip names.
base: kubeadm-containerd-1.7
files:
  /proc/net/fib_trie: "Local:\n  +-- 0.0.0.0/0 3 0 5\n     |-- 192.0.2.11\n        /32 host LOCAL\n     |-- 192.0.2.255\n        /32 link BROADCAST\n"
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--node-ip=192.0.2.99\n"
expect:
  verdict: warn
  check: node-ip
  names: ["192.0.2.99", "192.0.2.11"]
