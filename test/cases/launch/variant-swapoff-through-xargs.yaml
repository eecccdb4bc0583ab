title: Swap is on, and the unit hands each device to swapoff through xargs.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/bin/sh -c 'tail -n +2 /proc/swaps | cut -d" " -f1 | xargs -r swapoff'
expect: { verdict: pass }
