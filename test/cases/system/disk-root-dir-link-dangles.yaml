title: The kubelet's folder links to a data disk's folder that is gone.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--root-dir=/srv/kubelet\n"
  /srv/kubelet: { link: "/data/kubelet" }
expect:
  verdict: fail
  check: disk
  names: ["/data/kubelet"]
