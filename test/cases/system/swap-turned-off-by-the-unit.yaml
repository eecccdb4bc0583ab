title: Swap is on, and the kubelet's unit runs swapoff first.
base: kubeadm-containerd-1.7
files:
  /proc/swaps: { append: "/swap.img file 2097148 0 -2\n" }
  /etc/fstab: { append: "/swap.img none swap sw 0 0\n" }
  /etc/systemd/system/kubelet.service.d/20-site.conf: "[Service]\nExecStartPre=/sbin/swapoff -a\n"
  /usr/sbin/swapoff: { program: "x86_64" }
expect:
  verdict: pass
  check: swap
