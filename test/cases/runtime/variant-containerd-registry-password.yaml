title: Registry credentials stand in config.toml, which must read the same once they are redacted.
base: kubeadm-containerd-1.7
files:
  /etc/containerd/config.toml:
    append: |

      [plugins."io.containerd.grpc.v1.cri".registry.configs."registry.example.test".auth]
        username = "node"
        password = "correct horse"
expect: { verdict: pass, check: runtime-config }
