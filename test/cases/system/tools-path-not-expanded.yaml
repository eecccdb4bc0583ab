title: The unit's PATH uses $PATH, which systemd does not expand, so mount is not found.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-site.conf: "[Service]\nEnvironment=PATH=$PATH:/opt/bin\n"
expect:
  verdict: fail
  check: host-tools
  names: ["Write out every directory", "mount", "20-site.conf"]
