title: "/var/log/pods is a file."
base: kubeadm-containerd-1.7
files:
  /var/log/pods: ""
expect:
  verdict: fail
  check: disk
  names: ["/var/log/pods"]
