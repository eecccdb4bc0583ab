title: The unit unpacks the kubelet from an archive before it starts it.
base: kubeadm-containerd-1.7
files:
  /usr/bin/tar: { program: x86_64 }
  /opt/k8s.tgz: x
  /opt/bin: { dir: true }
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/bin/tar -xzf /opt/k8s.tgz -C /opt/bin
    ExecStart=
    ExecStart=/opt/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
