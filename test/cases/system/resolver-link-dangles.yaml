title: systemd-resolved was disabled, and /etc/resolv.conf still links to its file.
base: kubeadm-containerd-1.7
files:
  /etc/resolv.conf: { link: "../run/systemd/resolve/stub-resolv.conf" }
expect:
  verdict: fail
  check: resolv-conf
  names: ["/etc/resolv.conf", "stub-resolv.conf"]
