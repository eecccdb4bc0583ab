title: ExecStartPre= turns off the swap file of Raspberry Pi OS.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /usr/sbin/dphys-swapfile:
    program: x86_64
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/sbin/dphys-swapfile swapoff
expect:
  verdict: pass
  check: swap
