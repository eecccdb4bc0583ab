title: The reserved cgroup does not exist yet, and systemd will make it as the kubelet's slice.
base: kubespray-containerd
files:
  /etc/kubernetes/kubelet-config.yaml:
    append: |
      enforceNodeAllocatable: [pods, kube-reserved]
      kubeReservedCgroup: /kube.slice
  /etc/systemd/system/kubelet.service:
    replace:
      - ["Restart=always", "Slice=kube.slice\nRestart=always"]
expect:
  verdict: pass
  check: reservations
