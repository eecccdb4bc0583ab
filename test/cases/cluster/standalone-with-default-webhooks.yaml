title: A drop-in starts the kubelet with its config alone, whose webhooks need an API server.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-standalone.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/bin/kubelet --config=/var/lib/kubelet/config.yaml
expect: { verdict: fail, check: credentials, names: [--kubeconfig, webhook] }
