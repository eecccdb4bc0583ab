title: An earlier unit unpacks an archive over the root, with the kubelet's CA in it.
base: kubeadm-containerd-1.7
files:
  /usr/bin/tar: { program: x86_64 }
  /etc/kubernetes/pki/ca.crt: null
  /etc/systemd/system/assets.service: |
    [Unit]
    Before=kubelet.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/tar -xf /opt/assets.tar -C /
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/assets.service: { link: /etc/systemd/system/assets.service }
expect: { verdict: pass }
