title: The config comes through LoadCredential=.
base: kubeadm-containerd-1.7
files:
  /etc/site/kubelet.yaml: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    cgroupDriver: systemd
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    LoadCredential=config:/etc/site/kubelet.yaml
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_KUBEADM_ARGS --config=${CREDENTIALS_DIRECTORY}/config
expect: { verdict: pass }
