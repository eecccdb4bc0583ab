title: A removed flag is in a variable for one command of the wrapper, and not for the kubelet.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/w:
    mode: "0755"
    text: |
      #!/bin/bash
      f() { local ARGS=--bogus=1; echo $ARGS; }
      ARGS=--v=2
      f
      ARGS=--network-plugin=cni true
      exec /usr/bin/kubelet $ARGS "$@"
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/w $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
