title: "/etc/fstab lists swap by UUID, and its unit is masked."
base: kubeadm-containerd-1.7
files:
  /etc/fstab: { append: "UUID=ab-12 none swap sw 0 0\n" }
  '/etc/systemd/system/dev-disk-by\x2duuid-ab\x2d12.swap': { link: "/dev/null" }
expect:
  verdict: pass
  check: swap
