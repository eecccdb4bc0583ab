title: The kubelet went to 1.24 with the socket of the dockershim that it no longer has.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.24.0 }
files:
  /var/lib/kubelet/kubeadm-flags.env: { replace: [[containerd/containerd.sock, dockershim.sock]] }
expect:
  verdict: fail
  check: runtime-endpoint
  names: [dockershim.sock, /run/containerd/containerd.sock]
