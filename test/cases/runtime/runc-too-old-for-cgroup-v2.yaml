title: The host moved to cgroup v2, and kept a runc from before any support for it.
base: kubeadm-containerd-1.7
assume: { runc: 1.0.0-rc8 }
expect:
  verdict: fail
  check: runtime-version
  names: [1.0.0-rc8, cgroup v2]
