title: bash is given a start script that is gone.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/bin/bash /opt/azure/containers/kubelet.sh
expect: { verdict: fail, names: [ /opt/azure/containers/kubelet.sh ] }
