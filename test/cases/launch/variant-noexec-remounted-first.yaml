title: The kubelet lies on a noexec mount, which the unit remounts.
base: kubeadm-containerd-1.7
files:
  /proc/mounts:
    append: |
      /dev/vdb /home/kubernetes/bin ext4 rw,noexec 0 0
  /home/kubernetes/bin/kubelet: { program: x86_64 }
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/bin/mount -o remount,exec /home/kubernetes/bin
    ExecStart=
    ExecStart=/home/kubernetes/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
