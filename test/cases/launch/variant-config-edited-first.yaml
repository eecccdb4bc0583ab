title: ExecStartPre= edits the config, so that the kubelet tolerates swap.
base: kubeadm-containerd-1.7
files:
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /var/lib/kubelet/config.yaml:
    append: |
      failSwapOn: true
  /usr/bin/sed:
    program: x86_64
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/sed -i "s/failSwapOn: true/failSwapOn: false/" /var/lib/kubelet/config.yaml
expect:
  verdict: pass
