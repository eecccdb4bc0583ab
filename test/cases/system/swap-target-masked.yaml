title: "/etc/fstab lists swap, and swap.target is masked, as kubespray leaves it."
base: kubeadm-containerd-1.7
files:
  /etc/fstab: { append: "/swap.img none swap sw 0 0\n" }
  /etc/systemd/system/swap.target: { link: "/dev/null" }
expect:
  verdict: pass
  check: swap
