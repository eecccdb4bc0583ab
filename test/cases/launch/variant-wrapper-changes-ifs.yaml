title: A wrapper splits its flags at commas.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/w:
    mode: "0755"
    text: |
      #!/bin/bash
      F='--v=2,--max-pods=50'
      IFS=,
      exec /usr/bin/kubelet $F "$@"
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/w $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
