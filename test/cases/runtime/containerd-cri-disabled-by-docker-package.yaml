title: The config that Docker's containerd.io package ships turns the CRI plugin off.
base: kubeadm-containerd-1.7
files:
  /etc/containerd/config.toml: |
    disabled_plugins = ["cri"]
expect:
  verdict: fail
  check: runtime-config
  names: [disabled_plugins, /etc/containerd/config.toml]
