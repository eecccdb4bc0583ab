title: "--hostname-override holds a shell command, which systemd does not run."
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--hostname-override=$(hostname)\n"
expect:
  verdict: fail
  check: node-name
  names: ["$(hostname)"]
