title: The swap lines of /etc/fstab are a comment and a noauto entry.
base: kubeadm-containerd-1.7
files:
  /etc/fstab: { append: "  #/swap.img none swap sw 0 0\r\n/dev/vdb none swap noauto 0 0\r\n" }
expect:
  verdict: pass
  check: swap
