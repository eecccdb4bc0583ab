title: The kernel has no hugetlb controller, which is optional.
base: kubeadm-containerd-1.7
files:
  /sys/fs/cgroup/cgroup.controllers: "cpuset cpu io memory pids\n"
expect:
  verdict: pass
  check: cgroups
