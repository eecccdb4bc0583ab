title: The config exists only in the unit's own view of the files.
base: kubeadm-containerd-1.7
files:
  /etc/site/kubelet.yaml: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    cgroupDriver: systemd
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--config=/etc/kubelet.yaml
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    BindReadOnlyPaths=/etc/site/kubelet.yaml:/etc/kubelet.yaml
expect: { verdict: pass }
