title: ExecSearchPath gives containerd the folder that holds runc.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /opt/bin/runc: { program: x86_64 }
  /etc/systemd/system/containerd.service.d/path.conf: |
    [Service]
    ExecSearchPath=/opt/bin:/usr/bin
  /usr/lib/systemd/libsystemd-shared-252.so: { program: x86_64 }
expect: { verdict: pass, check: containerd-opt-path }
