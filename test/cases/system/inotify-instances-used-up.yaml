title: A log shipper holds all of root's inotify instances.
base: kubeadm-containerd-1.7
files:
  /proc/sys/fs/inotify/max_user_instances: "2\n"
  /proc/812/comm: "shipper\n"
  /proc/812/fd/7: { link: "anon_inode:inotify" }
  /proc/812/fd/8: { link: "anon_inode:inotify" }
expect:
  verdict: fail
  check: inotify
  names: ["max_user_instances", "shipper"]
