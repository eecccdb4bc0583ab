title: A value differs, and the kubelet may change it.
base: kubeadm-containerd-1.7
files:
  /proc/sys/vm/overcommit_memory: "0\n"
expect:
  verdict: pass
  check: kernel-defaults
