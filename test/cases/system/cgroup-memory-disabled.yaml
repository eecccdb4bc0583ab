title: The kernel's command line turns the memory controller off, as on a Raspberry Pi.
base: kubeadm-containerd-1.7
files:
  /proc/cmdline: "root=/dev/vda1 cgroup_disable=memory\n"
  /sys/fs/cgroup/cgroup.controllers: "cpuset cpu io pids\n"
  /boot/firmware/cmdline.txt: "root=/dev/vda1\n"
expect:
  verdict: fail
  check: cgroups
  names: ["cgroup_disable=memory", "/boot/firmware/cmdline.txt"]
