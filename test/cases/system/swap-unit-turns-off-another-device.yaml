title: The unit runs swapoff for a partition, and the swap in use is a file.
base: kubeadm-containerd-1.7
files:
  /proc/swaps: { append: "/swap.img file 2097148 0 -2\n" }
  /etc/systemd/system/kubelet.service.d/20-site.conf: "[Service]\nExecStartPre=-/sbin/swapoff /dev/vdb\n"
  /usr/sbin/swapoff: { program: "x86_64" }
expect:
  verdict: fail
  check: swap
  names: ["/swap.img"]
