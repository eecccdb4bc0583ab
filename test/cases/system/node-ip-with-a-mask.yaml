title: "--node-ip was copied with its mask."
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--node-ip=192.0.2.11/24\n"
expect:
  verdict: warn
  check: node-ip
  names: ["192.0.2.11/24"]
