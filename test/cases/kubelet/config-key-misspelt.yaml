title: A key is in the wrong letter case, so the kubelet ignores it.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml:
    append: |
      maxpods: 250
expect:
  verdict: warn
  check: kubelet-config
  names: [write maxPods]
