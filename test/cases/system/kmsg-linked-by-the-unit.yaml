title: The kubelet's unit links /dev/kmsg to the console.
base: kubeadm-containerd-1.7
files:
  /dev/console: ""
  /etc/systemd/system/kubelet.service.d/20-site.conf: "[Service]\nExecStartPre=-/bin/ln -s /dev/console /dev/kmsg\n"
  /usr/bin/ln: { program: "x86_64" }
expect:
  verdict: pass
  check: disk
