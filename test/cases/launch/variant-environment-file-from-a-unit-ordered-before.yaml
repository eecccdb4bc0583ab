title: A required environment file is written by a unit that the kubelet's own does not name.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    EnvironmentFile=/etc/kubernetes/node.env
  /etc/systemd/system/node-env.service: |
    [Unit]
    Before=kubelet.service
    [Service]
    Type=oneshot
    ExecStart=/bin/sh -c 'echo A=1 > /etc/kubernetes/node.env'
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/node-env.service: { link: /etc/systemd/system/node-env.service }
expect: { verdict: pass }
