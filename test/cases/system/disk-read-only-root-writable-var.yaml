title: The root is read-only by design, and /var is writable.
base: kubeadm-containerd-1.7
files:
  /proc/mounts: { replace: [["/ ext4 rw", "/ ext4 ro"]], append: "/dev/vdb /var ext4 rw 0 0\n" }
expect:
  verdict: pass
  check: disk
