title: A package's unit, ordered before the kubelet, installs it.
base: kubeadm-containerd-1.7
files:
  /usr/bin/install: { program: x86_64 }
  /usr/bin/kubelet: null
  /usr/lib/systemd/system/node-setup.service: |
    [Unit]
    Before=kubelet.service
    [Service]
    Type=oneshot
    ExecStart=/usr/bin/install -m755 /usr/share/k8s/1.29/kubelet /usr/bin/kubelet
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/node-setup.service: { link: /usr/lib/systemd/system/node-setup.service }
expect: { verdict: pass }
