title: A wrapper's function has a local variable named like the one that holds the config's path.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/w:
    mode: "0755"
    text: |
      #!/bin/bash
      cfg=/var/lib/kubelet/config.yaml
      backup() { local cfg=/var/backups/config.old; echo $cfg; }
      backup
      exec /usr/bin/kubelet --config=$cfg "$@"
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/w $KUBELET_KUBECONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
