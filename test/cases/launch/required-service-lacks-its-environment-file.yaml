title: A required unit lacks its environment file.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=flanneld.service
    After=flanneld.service
  /etc/systemd/system/flanneld.service: |
    [Service]
    Type=notify
    EnvironmentFile=/etc/sysconfig/flanneld
    ExecStart=/usr/bin/flanneld
  /usr/bin/flanneld: { program: x86_64 }
expect: { verdict: fail, names: [ /etc/sysconfig/flanneld ] }
