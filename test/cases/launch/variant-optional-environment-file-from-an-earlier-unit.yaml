title: On a disk that has not booted, an optional environment file is yet to be written.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/sizing.service: |
    [Unit]
    Before=kubelet.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/bin/sh -c 'echo PODS=50 > /etc/sizing.env'
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=sizing.service
    [Service]
    EnvironmentFile=-/etc/sizing.env
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS --max-pods=${PODS}
  /proc: null
expect: { verdict: pass }
