title: k0s runs under a unit that the site named, beside a disabled kubelet package.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/multi-user.target.wants/kubelet.service: null
  /etc/containerd/config.toml: |
    disabled_plugins = ["cri"]
  /usr/local/bin/k0s: { program: x86_64 }
  /etc/systemd/system/edge-node.service: |
    [Unit]

    [Service]
    ExecStart=/usr/local/bin/k0s worker --token-file=/etc/k0s/token
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/edge-node.service: { link: /etc/systemd/system/edge-node.service }
expect: { verdict: pass }
