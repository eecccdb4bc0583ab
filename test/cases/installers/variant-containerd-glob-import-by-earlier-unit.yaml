title: containerd's driver comes from a drop-in that its own first command writes.
base: kubeadm-containerd-2.1
assume: { kubelet: 1.30.3 }
files:
  /usr/bin/cp: { program: x86_64 }
  /etc/containerd/config.toml: |
    version = 3
    imports = ['/etc/containerd/conf.d/*.toml']
  /etc/containerd/conf.d: { dir: true }
  /etc/systemd/system/containerd.service.d/50-site.conf: |
    [Service]
    ExecStartPre=/usr/bin/cp /usr/share/site/cgroups.toml /etc/containerd/conf.d/
expect: { verdict: pass }
