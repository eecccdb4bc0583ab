title: Pods are handed the stub resolver of systemd-resolved, so CoreDNS loops.
base: kubeadm-containerd-1.7
files:
  /etc/resolv.conf: "nameserver 127.0.0.53\n"
  /run/systemd/resolve/resolv.conf: "nameserver 192.0.2.53\n"
expect:
  verdict: warn
  check: resolv-conf
  names: ["127.0.0.53", "/run/systemd/resolve/resolv.conf"]
