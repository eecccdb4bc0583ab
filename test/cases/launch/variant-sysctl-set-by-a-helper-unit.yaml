title: A oneshot that the unit requires sets the kernel value that protectKernelDefaults demands.
base: kubeadm-containerd-1.7
files:
  /proc/sys/vm/overcommit_memory: |
    0
  /usr/sbin/sysctl: { program: x86_64 }
  /var/lib/kubelet/config.yaml:
    append: |
      protectKernelDefaults: true
  /etc/systemd/system/k8s-tune.service: |
    [Service]
    Type=oneshot
    ExecStart=/usr/sbin/sysctl -w vm.overcommit_memory=1
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=k8s-tune.service
    After=k8s-tune.service
expect: { verdict: pass }
