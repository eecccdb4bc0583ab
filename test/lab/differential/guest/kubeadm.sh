#!/bin/bash
# Runs kubeadm's preflight offline. The checks left out are about a control plane's size and about pulling images.
endpoint=$(grep --only-matching --no-messages 'unix://[a-z0-9/.]*' /var/lib/kubelet/config.yaml) || true
cat > /run/kubeadm.yaml << CONFIG
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 192.0.2.15
nodeRegistration:
  criSocket: ${endpoint:-unix:///run/containerd/containerd.sock}
  imagePullPolicy: Never
  ignorePreflightErrors: [NumCPU, Mem, ImagePull]
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
imageRepository: localhost
CONFIG
exec /opt/k8s/1.34.3/kubeadm init phase preflight --config /run/kubeadm.yaml
