title: The kubelet's unit sets the one value that differs.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml: { append: "protectKernelDefaults: true\n" }
  /proc/sys/kernel/panic: "0\n"
  /etc/systemd/system/kubelet.service.d/20-site.conf: "[Service]\nExecStartPre=/sbin/sysctl -w kernel.panic=10\n"
  /usr/sbin/sysctl: { program: "x86_64" }
expect:
  verdict: pass
  check: kernel-defaults
