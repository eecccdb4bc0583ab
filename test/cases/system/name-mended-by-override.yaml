title: The host name has an underscore, and --hostname-override gives a valid one.
base: kubeadm-containerd-1.7
files:
  /proc/sys/kernel/hostname: "rack_node1\n"
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--hostname-override=node1\n"
expect:
  verdict: pass
  check: node-name
