title: A config that containerd 2 generated is left behind for containerd 1.7.24, which refuses its version.
base: kubeadm-containerd-2.1
assume: { containerd: 1.7.24 }
expect:
  verdict: fail
  check: runtime-config
  names: [version = 3, /etc/containerd/config.toml]
