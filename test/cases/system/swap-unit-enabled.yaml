title: A swap unit turns swap on at boot, with no line in /etc/fstab.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/swapfile.swap: "[Swap]\nWhat=/swapfile\n"
  /etc/systemd/system/swap.target.wants/swapfile.swap: { link: "/etc/systemd/system/swapfile.swap" }
expect:
  verdict: warn
  check: swap
  names: ["swapfile.swap"]
