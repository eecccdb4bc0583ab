title: /sys/fs/cgroup is read-only, and the unit remounts it.
base: kubeadm-containerd-1.7
files:
  /proc/mounts:
    replace:
      - - cgroup2 rw
        - cgroup2 ro
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/bin/mount -o remount,rw /sys/fs/cgroup
expect: { verdict: pass }
