title: The unit names a user that this host does not have, so systemd ends the start with 217/USER.
base: kubeadm-containerd-1.7
files:
  /etc/passwd: "root:x:0:0:root:/root:/bin/bash\n"
  /etc/nsswitch.conf: { append: "passwd: files systemd\n" }
  /etc/systemd/system/kubelet.service.d/20-local.conf: "[Service]\nUser=kube\n"
expect:
  verdict: fail
  check: units
  names: [User=kube, 20-local.conf]
