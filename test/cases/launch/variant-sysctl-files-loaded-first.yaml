title: The unit restarts systemd-sysctl, which loads the value that protectKernelDefaults demands.
base: kubeadm-containerd-1.7
files:
  /proc/sys/vm/overcommit_memory: |
    0
  /etc/sysctl.d/90-k.conf: |
    vm.overcommit_memory=1
  /var/lib/kubelet/config.yaml:
    append: |
      protectKernelDefaults: true
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/bin/systemctl restart systemd-sysctl
expect: { verdict: pass }
