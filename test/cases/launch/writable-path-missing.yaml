title: ReadWritePaths= names a folder that does not exist.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ReadWritePaths=/var/lib/kubelet /srv/gone
expect: { verdict: fail, names: [ /srv/gone ] }
