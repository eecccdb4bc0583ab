title: Forwarding is on, and a hardening file turns it off at boot.
base: kubeadm-containerd-1.7
files:
  /etc/sysctl.d/60-cis.conf: "net.ipv4.ip_forward = 0\n"
expect:
  verdict: warn
  check: forwarding
  names: ["60-cis.conf"]
