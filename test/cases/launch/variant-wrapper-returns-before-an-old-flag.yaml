title: A wrapper's function adds a removed flag only for an old kubelet.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/w:
    mode: "0755"
    text: |
      #!/bin/bash
      old() { /usr/bin/kubelet --version | grep -q 'v1.23' || return 1; EXTRA=--network-plugin=cni; }
      old
      exec /usr/bin/kubelet $EXTRA "$@"
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/w $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
