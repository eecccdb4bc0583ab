title: "/etc/fstab lists swap, and a service turns it off at each boot."
base: kubeadm-containerd-1.7
files:
  /etc/fstab: { append: "/swap.img none swap sw 0 0\n" }
  /etc/systemd/system/disable-swap.service: "[Service]\nType=oneshot\nExecStart=/sbin/swapoff -a\n"
  /etc/systemd/system/multi-user.target.wants/disable-swap.service: { link: "/etc/systemd/system/disable-swap.service" }
expect:
  verdict: pass
  check: swap
