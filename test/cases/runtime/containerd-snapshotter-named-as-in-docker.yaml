title: The snapshotter is given Docker's name for the same thing, so the CRI plugin does not load.
base: kubespray-containerd
files:
  /etc/containerd/config.toml: { replace: [[overlayfs, overlay2]] }
expect:
  verdict: fail
  check: runtime-config
  names: [overlay2, overlayfs]
