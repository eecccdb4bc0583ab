title: The kernel command line gives every unit its PATH.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /opt/bin/runc: { program: x86_64 }
  /proc/cmdline:
    replace:
      - - |2
           ro
        - |2
           ro systemd.setenv=PATH=/opt/bin:/usr/sbin:/usr/bin
expect: { verdict: pass }
