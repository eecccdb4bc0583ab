title: Swap is on, on a node that kubeadm has yet to configure.
base: kubeadm-containerd-1.7
files:
  /proc/swaps: { append: "/swap.img file 2097148 0 -2\n" }
  /var/lib/kubelet: null
  /var/lib/dpkg/status: ""
  /etc/kubernetes/pki: null
  /etc/kubernetes/kubelet.conf: null
expect:
  verdict: warn
  check: swap
  names: ["--fail-swap-on=false in /etc/default/kubelet", "/swap.img"]
