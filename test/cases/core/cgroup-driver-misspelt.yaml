title: The kubelet takes a misspelt cgroup driver for cgroupfs.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--cgroup-driver=Systemd
expect: { verdict: fail, names: [ Systemd ], check: cgroup-driver }
