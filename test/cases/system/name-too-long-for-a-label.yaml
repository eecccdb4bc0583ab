title: The node name is a valid domain name, but too long for a label's value.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--hostname-override=worker-0001.production-cluster.europe-north.internal.example.test\n"
expect:
  verdict: fail
  check: node-name
  names: ["63"]
