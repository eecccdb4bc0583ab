title: Graceful shutdown is switched off, and from 1.35 two gates that are on by default depend on it.
base: kubeadm-containerd-2.1
assume: { kubelet: 1.35.0 }
files:
  /var/lib/kubelet/config.yaml:
    append: |
      featureGates:
        GracefulNodeShutdown: false
expect:
  verdict: fail
  check: feature-gates
  names: [GracefulNodeShutdownBasedOnPodPriority, /var/lib/kubelet/config.yaml]
