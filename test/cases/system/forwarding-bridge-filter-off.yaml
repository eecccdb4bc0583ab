title: br_netfilter is loaded, and bridge filtering is turned off.
base: kubeadm-containerd-1.7
files:
  /proc/sys/net/bridge/bridge-nf-call-iptables: "0\n"
expect:
  verdict: warn
  check: forwarding
  names: ["bridge-nf-call-iptables"]
