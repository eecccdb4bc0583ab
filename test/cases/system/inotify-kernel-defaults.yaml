title: The inotify limits are an old kernel's defaults.
base: kubeadm-containerd-1.7
files:
  /proc/sys/fs/inotify/max_user_instances: "128\n"
  /proc/sys/fs/inotify/max_user_watches: "8192\n"
expect:
  verdict: pass
  check: inotify
