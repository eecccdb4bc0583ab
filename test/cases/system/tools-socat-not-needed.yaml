title: socat and ethtool are missing, and this kubelet uses neither.
base: kubeadm-containerd-1.7
files:
  /usr/bin/socat: null
  /usr/sbin/ethtool: null
expect:
  verdict: pass
  check: host-tools
