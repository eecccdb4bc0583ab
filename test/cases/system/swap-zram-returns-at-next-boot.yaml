title: zram swap was turned off by hand, and its generator is still set up.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/zram-generator.conf: "[zram0]\n"
  /usr/lib/systemd/system-generators/zram-generator: { program: "x86_64" }
expect:
  verdict: warn
  check: swap
  names: ["zram-generator.conf"]
