title: One mkdir is allowed to fail, and the other makes a new folder.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=-/bin/mkdir /etc/kubernetes/manifests
    ExecStartPre=/bin/mkdir /var/lib/new
expect:
  verdict: pass
  check: units
