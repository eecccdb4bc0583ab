title: A compiled environment generator may put runc on the PATH.
base: kubeadm-containerd-1.7
files:
  /proc: null
  /sys: null
  /run: null
  /usr/sbin/runc: null
  /opt/site/bin/runc: { program: x86_64 }
  /usr/lib/systemd/system-environment-generators/50-site: { program: x86_64 }
expect: { verdict: pass }
