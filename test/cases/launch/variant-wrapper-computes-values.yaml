title: A wrapper sets its values with printf -v and arithmetic.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/w:
    mode: "0755"
    text: |
      #!/bin/bash
      printf -v pods '%d' 50
      (( burst = pods * 2 ))
      exec /usr/bin/kubelet --max-pods=$pods --event-burst=$burst "$@"
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/w $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS
expect: { verdict: pass }
