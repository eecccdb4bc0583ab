title: A switch is given its value after a space, on a host that has swap.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: "/dev/vdb\t\t\t\tpartition\t4194300\t\t0\t\t-2\n"
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--fail-swap-on false\n"
expect:
  verdict: fail
  check: kubelet-flags
  names: [--fail-swap-on=false, /etc/default/kubelet]
