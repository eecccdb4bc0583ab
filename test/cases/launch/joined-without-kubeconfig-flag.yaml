title: A drop-in leaves a joined kubelet without its kubeconfig.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/bin/kubelet --cgroup-driver=systemd
expect:
  verdict: warn
  names:
    - --kubeconfig
  check: units
