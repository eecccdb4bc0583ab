title: containerd's own disk is mounted read-only.
base: kubeadm-containerd-1.7
files:
  /var/lib/containerd: { dir: true }
  /proc/mounts: { append: "/dev/vdb /var/lib/containerd xfs ro 0 0\n" }
expect:
  verdict: fail
  check: disk
  names: ["/var/lib/containerd"]
