title: "--node-ip names both addresses of the host, one in long form."
base: kubeadm-containerd-1.7
files:
  /proc/net/fib_trie: "Local:\n  +-- 0.0.0.0/0 3 0 5\n     |-- 192.0.2.11\n        /32 host LOCAL\n     |-- 192.0.2.255\n        /32 link BROADCAST\n"
  /proc/net/if_inet6: "20010db8000000000000000000000011 02 40 00 80 eth0\n"
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--node-ip=192.0.2.11,2001:DB8:0::0011\n"
expect:
  verdict: pass
  check: node-ip
