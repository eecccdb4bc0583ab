title: The kubelet is named without a folder, and lies on ExecSearchPath=.
base: kubeadm-containerd-1.7
files:
  /usr/bin/kubelet: null
  /opt/k8s/bin/kubelet: { program: x86_64 }
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecSearchPath=/opt/k8s/bin:/usr/sbin:/usr/bin
    ExecStart=
    ExecStart=kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
