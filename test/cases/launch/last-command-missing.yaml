title: The program of an ExecStartPost= is gone.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPost=/opt/bin/label-node.sh
expect: { verdict: fail, names: [ /opt/bin/label-node.sh ] }
