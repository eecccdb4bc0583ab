title: containerd starts behind /etc/profile, which adds the folder that holds runc.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /opt/bin/runc: { program: x86_64 }
  /etc/profile: |
    if [ -d /etc/profile.d ]; then
     for i in /etc/profile.d/*.sh; do
     if [ -r $i ]; then
     . $i
     fi
     done
    fi
  /etc/profile.d/k.sh: |
    export PATH=/opt/bin:$PATH
  /etc/systemd/system/containerd.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/bin/bash -c ". /etc/profile; exec /usr/bin/containerd"
expect: { verdict: pass }
