title: ext4 has counted errors since its last fsck.
base: kubeadm-containerd-1.7
files:
  /sys/fs/ext4/vda1/errors_count: "3\n"
expect:
  verdict: warn
  check: disk
  names: ["errors_count"]
