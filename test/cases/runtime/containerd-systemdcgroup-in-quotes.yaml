title: SystemdCgroup is a string, which containerd cannot turn into runc's options.
base: kubeadm-containerd-1.7
files:
  /etc/containerd/config.toml: { replace: [["SystemdCgroup = true", 'SystemdCgroup = "true"']] }
expect:
  verdict: fail
  check: runtime-config
  names: [SystemdCgroup, /etc/containerd/config.toml]
