title: The host name has capitals, which the kubelet lowers.
base: kubeadm-containerd-1.7
files:
  /etc/hostname: "Node1\n"
  /proc/sys/kernel/hostname: "Node1\n"
expect:
  verdict: pass
  check: node-name
