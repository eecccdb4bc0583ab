title: An empty config in /etc turns the zram generator off.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/zram-generator.conf: "[zram0]\n"
  /usr/lib/systemd/system-generators/zram-generator: { program: "x86_64" }
  /etc/systemd/zram-generator.conf: ""
expect:
  verdict: pass
  check: swap
