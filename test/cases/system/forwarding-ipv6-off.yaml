title: A dual-stack node does not forward IPv6.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--node-ip=192.0.2.11,2001:db8::11\n"
  /proc/sys/net/ipv6/conf/all/forwarding: "0\n"
expect:
  verdict: warn
  check: forwarding
  names: ["net.ipv6.conf.all.forwarding"]
