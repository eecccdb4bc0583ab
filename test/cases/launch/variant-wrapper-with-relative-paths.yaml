title: A wrapper changes folder, and names its variables, the kubelet and the config from there.
base: kubeadm-containerd-1.7
files:
  /usr/bin/kubelet: null
  /opt/k8s/bin/kubelet:
    program: x86_64
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/local/bin/kubelet.sh $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
  /usr/local/bin/kubelet.sh:
    mode: "0755"
    text: |
      #!/bin/bash
      cd /opt/k8s || exit 1
      . ./vars
      exec ./bin/kubelet "$@" --config=../../var/lib/kubelet/config.yaml $X
  /proc/swaps:
    append: |
      /swap.img file 2097148 0 -2
  /opt/k8s/vars: |
    X=--fail-swap-on=false
expect:
  verdict: pass
  check: swap
