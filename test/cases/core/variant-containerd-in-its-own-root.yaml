title: containerd runs in a root folder of its own.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /usr/bin/containerd: null
  /srv/rt/usr/bin/containerd: { program: x86_64 }
  /srv/rt/usr/bin/runc: { program: x86_64 }
  /srv/rt/usr/bin/containerd-shim-runc-v2: { program: x86_64 }
  /etc/systemd/system/containerd.service.d/20.conf: |
    [Service]
    RootDirectory=/srv/rt
    BindPaths=/run /etc /var
expect: { verdict: pass }
