title: The host lists more name servers than a pod can have.
base: kubeadm-containerd-1.7
files:
  /etc/resolv.conf: { append: "nameserver 192.0.2.54\nnameserver 192.0.2.55\nnameserver 192.0.2.56\n" }
expect:
  verdict: warn
  check: resolv-conf
  names: ["192.0.2.56"]
