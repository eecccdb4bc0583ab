title: In an LXC container the kubelet cannot write the value that it needs.
base: kubeadm-containerd-1.7
files:
  /proc/sys/vm/overcommit_memory: "0\n"
  /proc/mounts: { append: "proc /proc/sys proc ro,nosuid 0 0\n" }
expect:
  verdict: fail
  check: kernel-defaults
  names: ["overcommit_memory"]
