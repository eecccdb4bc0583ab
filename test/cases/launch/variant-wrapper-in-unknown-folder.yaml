title: A wrapper names the config from a folder that is only known at run time.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/kubelet.sh $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
  /usr/local/bin/kubelet.sh:
    mode: "0755"
    text: |
      #!/bin/bash
      cd "$(dirname "$0")"
      exec /usr/bin/kubelet "$@" --config kubelet.yaml
expect:
  verdict: pass
