title: systemd 249 ignores ExecSearchPath, so containerd does not find runc.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /opt/bin/runc: { program: x86_64 }
  /etc/systemd/system/containerd.service.d/20.conf: |
    [Service]
    ExecSearchPath=/opt/bin:/usr/bin
  /usr/lib/systemd/libsystemd-shared-249.so: { program: x86_64 }
expect: { verdict: fail, names: [ runc ] }
