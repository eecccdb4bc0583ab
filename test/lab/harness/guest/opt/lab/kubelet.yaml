apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
staticPodPath: /etc/kubernetes/manifests
readOnlyPort: 10255
authentication:
  anonymous:
    enabled: true
  webhook:
    enabled: false
authorization:
  mode: AlwaysAllow
# The disk is shared with the machine that runs the lab. However full that is, the pod and its image stay.
imageGCHighThresholdPercent: 100
evictionHard:
  nodefs.available: 10Mi
