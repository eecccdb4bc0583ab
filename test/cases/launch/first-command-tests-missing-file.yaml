title: ExecStartPre= tests for a file that is gone.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/usr/bin/test -s /etc/kubernetes/cloud.conf
  /usr/bin/test:
    program: x86_64
expect:
  verdict: fail
  names:
    - cloud.conf
  check: units
