title: The unit binds the folder that holds runc over /usr/local/bin.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /srv/bin/runc: { program: x86_64 }
  /usr/local/bin: { dir: true }
  /etc/systemd/system/containerd.service.d/b.conf: |
    [Service]
    BindReadOnlyPaths=/srv/bin:/usr/local/bin
expect: { verdict: pass }
