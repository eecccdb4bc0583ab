title: The kubelet lives in a slice of its own, which is also its cgroupRoot.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/11-kind.conf: |
    [Service]
    ExecStartPre=/bin/sh -euc "if [ -f /sys/fs/cgroup/cgroup.controllers ]; then /kind/bin/create-kubelet-cgroup-v2.sh; fi"
    ExecStartPre=/bin/sh -euc "if [ ! -f /sys/fs/cgroup/cgroup.controllers ] && [ ! -d /sys/fs/cgroup/systemd/kubelet ]; then mkdir -p /sys/fs/cgroup/systemd/kubelet; fi"
    Slice=kubelet.slice
  /etc/systemd/system/kubelet.slice: |
    [Slice]
    MemoryAccounting=true
  /kind/bin/create-kubelet-cgroup-v2.sh:
    text: |
      #!/bin/bash
      set -e
      mkdir -p /sys/fs/cgroup/kubelet /sys/fs/cgroup/kubelet.slice
    mode: "0755"
  /var/lib/kubelet/config.yaml:
    append: |
      cgroupRoot: /kubelet
      failSwapOn: false
      evictionHard:
        imagefs.available: 0%
        nodefs.available: 0%
        nodefs.inodesFree: 0%
      imageGCHighThresholdPercent: 100
expect: { verdict: pass }
