title: A script writes the config into a folder that it works out at run time.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/render:
    mode: "0755"
    text: |
      #!/bin/bash
      D=$(dirname /var/lib/kubelet/x)
      envsubst < /etc/k.tmpl > "$D/config.yaml"
  /var/lib/kubelet/config.yaml: null
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/local/bin/render
expect: { verdict: pass }
