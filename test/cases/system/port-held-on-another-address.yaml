title: Another program has the port on loopback, and the kubelet binds one address.
base: kubeadm-containerd-1.7
files:
  /proc/net/fib_trie: "Local:\n  +-- 0.0.0.0/0 3 0 5\n     |-- 192.0.2.11\n        /32 host LOCAL\n     |-- 192.0.2.255\n        /32 link BROADCAST\n"
  /proc/net/tcp:
    { append: "   1: 0100007F:280A 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 31337 1\n" }
  /proc/812/comm: "agent\n"
  /proc/812/cgroup: "0::/system.slice/agent.service\n"
  /proc/812/fd/7: { link: "socket:[31337]" }
  /var/lib/kubelet/config.yaml: { append: "address: 192.0.2.11\n" }
expect:
  verdict: pass
  check: ports
