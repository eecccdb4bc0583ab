title: No controller is offered, and cgroupsPerQOS is false.
base: kubeadm-containerd-1.7
files:
  /sys/fs/cgroup/cgroup.controllers: "\n"
  /var/lib/kubelet/config.yaml: { append: "cgroupsPerQOS: false\nenforceNodeAllocatable: []\n" }
expect:
  verdict: pass
  check: cgroups
