title: Swap is on, and the flag that tolerates it never reaches the kubelet.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    Environment="KUBELET_EXTRA_ARGS=--fail-swap-on=false"
expect:
  verdict: fail
  names:
    - 20-local.conf
    - has no effect
  check: swap
