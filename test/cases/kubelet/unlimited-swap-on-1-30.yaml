title: The node was upgraded to 1.30, which dropped the swap behaviour that its config names.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.30.3 }
files:
  /var/lib/kubelet/config.yaml:
    append: |
      featureGates:
        NodeSwap: true
      memorySwap:
        swapBehavior: UnlimitedSwap
expect:
  verdict: fail
  check: kubelet-config
  names: [UnlimitedSwap, kubelet-config ConfigMap]
