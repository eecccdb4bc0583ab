title: ExecStartPre= stops the swap unit.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/usr/bin/systemctl stop swap.img.swap
expect:
  verdict: pass
  check: swap
