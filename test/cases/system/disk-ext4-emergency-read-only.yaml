title: ext4 stopped taking writes after an error, and is still listed as rw.
base: kubeadm-containerd-1.7
files:
  /proc/mounts: { replace: [["/ ext4 rw,relatime", "/ ext4 rw,relatime,emergency_ro"]] }
expect:
  verdict: fail
  check: disk
  names: ["/dev/vda1", "fsck"]
