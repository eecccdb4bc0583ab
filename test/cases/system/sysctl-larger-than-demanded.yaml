title: A hardening profile set kernel.panic higher than protectKernelDefaults allows.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml: { append: "protectKernelDefaults: true\n" }
  /proc/sys/kernel/panic: "60\n"
  /etc/sysctl.d/60-hardening.conf: "kernel.panic = 60\n"
expect:
  verdict: fail
  check: kernel-defaults
  names: ["kernel.panic", "60-hardening.conf"]
