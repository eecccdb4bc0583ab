title: ConfigurationDirectory= makes the folder that --config-dir names.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.31.4 }
files:
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--config-dir=/etc/kubelet.conf.d
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ConfigurationDirectory=kubelet.conf.d
expect: { verdict: pass }
