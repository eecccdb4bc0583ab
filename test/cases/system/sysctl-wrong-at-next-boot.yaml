title: A later file in sysctl.d overrides the value that protectKernelDefaults demands.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml: { append: "protectKernelDefaults: true\n" }
  /etc/sysctl.d/90-kubelet.conf: "vm.overcommit_memory=1\n"
  /etc/sysctl.d/95-database.conf: "vm/overcommit_memory = 2\r\n"
expect:
  verdict: warn
  check: kernel-defaults
  names: ["95-database.conf"]
