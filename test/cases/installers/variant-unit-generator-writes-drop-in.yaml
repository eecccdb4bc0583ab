title: On a disk that is off, a unit generator writes the drop-in that sets a variable.
base: kubeadm-containerd-1.7
files:
  /proc: null
  /sys: null
  /run: null
  /etc/systemd/system-generators/kubelet-size:
    text: |
      #!/bin/bash
      set -euo pipefail
      mkdir -p "$1/kubelet.service.d"
      printf "[Service]\nEnvironment=MAX_PODS=%d\n" $(( $(nproc) * 10 )) > "$1/kubelet.service.d/20-size.conf"
    mode: "0755"
  /etc/systemd/system/kubelet.service.d/50-site.conf: |
    [Service]
    ExecStart=
    ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS --max-pods=${MAX_PODS}
expect: { verdict: pass }
