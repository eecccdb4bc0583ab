title: "--node-ip lists two IPv4 addresses."
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--node-ip=192.0.2.11,192.0.2.12\n"
expect:
  verdict: fail
  check: node-ip
  names: ["192.0.2.12"]
