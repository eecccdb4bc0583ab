title: A hardening drop-in makes all of the kubelet's files read-only.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ProtectSystem=strict
expect: { verdict: fail, names: [ ProtectSystem ] }
