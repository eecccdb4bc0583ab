title: A start script that is gone may fail.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=-/bin/bash /opt/prepare.sh
    ExecStartPost=-/opt/label.sh
expect: { verdict: pass, check: binaries }
