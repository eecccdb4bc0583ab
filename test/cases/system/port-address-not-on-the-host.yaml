title: The kubelet binds an address that the host no longer has.
base: kubeadm-containerd-1.7
files:
  /proc/net/fib_trie: "Local:\n  +-- 0.0.0.0/0 3 0 5\n     |-- 192.0.2.11\n        /32 host LOCAL\n     |-- 192.0.2.255\n        /32 link BROADCAST\n"
  /var/lib/kubelet/config.yaml: { append: "address: 192.0.2.99\n" }
expect:
  verdict: fail
  check: ports
  names: ["192.0.2.99"]
