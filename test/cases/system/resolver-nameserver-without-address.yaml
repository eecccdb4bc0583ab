title: A template left a nameserver line without an address.
base: kubeadm-containerd-1.7
files:
  /etc/resolv.conf: { append: "nameserver \n" }
expect:
  verdict: fail
  check: resolv-conf
  names: ["nameserver"]
