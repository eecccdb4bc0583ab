apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
bootstrapTokens: [{ token: abcdef.0123456789abcdef }]
nodeRegistration:
  imagePullPolicy: Never
  taints: []
  ignorePreflightErrors: [SystemVerification, ImagePull, NumCPU, Mem]
patches: { directory: /opt/cluster/patches }
# There are no images of CoreDNS and kube-proxy.
skipPhases: [addon]
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
controlPlaneEndpoint: api.cluster.example:6443
encryptionAlgorithm: ECDSA-P256
networking: { podSubnet: 10.244.0.0/16 }
etcd: { local: { imageTag: 3.4.16-0 } }
controllerManager: { extraArgs: [{ name: leader-elect, value: "false" }] }
---
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
# A container has no cgroup controllers, and shares its disk. kubeadm would drop an empty enforceNodeAllocatable.
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: [none]
imageGCHighThresholdPercent: 100
evictionHard: { nodefs.available: 10Mi }
