title: A packaged compiled program that the kubelet requires writes its config in /run.
base: kubeadm-containerd-1.7
files:
  /usr/bin/nodeconf: { program: x86_64 }
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--config=/run/nodeconf/kubelet.json
  /etc/systemd/system/kubelet.service.d/50-site.conf: |
    [Unit]
    Requires=nodeconf.service
    After=nodeconf.service
  /etc/systemd/system/nodeconf.service: |
    [Unit]

    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/nodeconf init
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/nodeconf.service: { link: /etc/systemd/system/nodeconf.service }
expect: { verdict: pass }
