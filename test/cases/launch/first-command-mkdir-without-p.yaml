title: ExecStartPre= makes a folder that exists, without -p.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/mkdir /etc/kubernetes/manifests
expect:
  verdict: fail
  names:
    - mkdir
  check: units
