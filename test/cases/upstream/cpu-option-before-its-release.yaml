# Seen with kubelet 1.31.4.
title: A CPU manager option of 1.32 is given to kubelet 1.31.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.31.4 }
files:
  /var/lib/kubelet/config.yaml:
    append: |
      cpuManagerPolicy: static
      reservedSystemCPUs: "0"
      featureGates: { CPUManagerPolicyAlphaOptions: true }
      cpuManagerPolicyOptions: { prefer-align-cpus-by-uncorecache: "true" }
expect: { verdict: fail, names: [prefer-align-cpus-by-uncorecache] }
