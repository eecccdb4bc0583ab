title: /var/lib/kubelet is a disk in fstab, and the host is off.
base: kubeadm-containerd-1.7
files:
  /proc: null
  /sys: null
  /run: null
  /var/lib/kubelet/config.yaml: null
  /var/lib/kubelet/kubeadm-flags.env: null
  /var/lib/kubelet/pki: null
  /var/lib/kubelet: { dir: true }
  /etc/fstab:
    append: |
      /dev/sdb1 /var/lib/kubelet ext4 defaults 0 2
expect: { verdict: pass }
