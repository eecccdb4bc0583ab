title: A drop-in adds a soft eviction threshold, and no grace period.
base: kubeadm-containerd-2.1
files:
  /etc/default/kubelet: "KUBELET_EXTRA_ARGS=--config-dir=/etc/kubernetes/kubelet.conf.d\n"
  /etc/kubernetes/kubelet.conf.d/10-eviction.conf: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    evictionSoft:
      memory.available: 500Mi
expect:
  verdict: fail
  check: reservations
  names: [evictionSoftGracePeriod, 10-eviction.conf]
