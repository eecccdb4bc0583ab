title: systemd waits for a containerd that never forks.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/containerd.service.d/20.conf: |
    [Service]
    Type=forking
expect: { verdict: fail, names: [ forking ] }
