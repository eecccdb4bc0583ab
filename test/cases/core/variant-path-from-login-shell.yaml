title: containerd starts in a login shell, whose profile adds the folder that holds runc.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /opt/bin/runc: { program: x86_64 }
  /etc/profile: |
    export PATH=/opt/bin:$PATH
  /etc/systemd/system/containerd.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/bin/bash -lc "exec /usr/bin/containerd"
expect: { verdict: pass }
