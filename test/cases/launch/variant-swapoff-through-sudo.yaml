title: ExecStartPre= runs swapoff through sudo.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /usr/bin/sudo:
    program: x86_64
  /usr/sbin/swapoff:
    program: x86_64
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/usr/bin/sudo /sbin/swapoff -a
expect:
  verdict: pass
  check: swap
