title: ExecStartPre= writes the flag that tolerates swap.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/sh -c 'echo KUBELET_EXTRA_ARGS=--fail-swap-on=false > /etc/default/kubelet'
expect:
  verdict: pass
