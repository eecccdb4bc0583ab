title: The kubelet requires a unit whose script is gone.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=node-setup.service
    After=node-setup.service
  /etc/systemd/system/node-setup.service: |
    [Service]
    Type=oneshot
    ExecStart=/opt/bin/node-setup.sh
expect: { verdict: fail, names: [ node-setup.service, /opt/bin/node-setup.sh ] }
