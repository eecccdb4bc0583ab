title: A flag's value comes from systemctl set-environment in ExecStartPre=.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/bin/bash -c 'systemctl set-environment MAX_PODS=$(/usr/bin/env nproc)'
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS --max-pods=${MAX_PODS}
expect: { verdict: pass }
