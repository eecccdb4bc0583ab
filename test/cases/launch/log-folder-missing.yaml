title: The unit logs to a file in a folder that does not exist.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    StandardOutput=append:/var/log/kubernetes/kubelet.log
  /var/log:
    dir: true
expect:
  verdict: fail
  names:
    - /var/log/kubernetes
  check: units
