title: An earlier unit renders the file that CRI-O is given with --config.
base: kubeadm-crio
files:
  /etc/default/crio: |
    CRIO_CONFIG_OPTIONS=--config=/etc/crio/site.conf
  /etc/systemd/system/crio-render.service: |
    [Unit]
    Before=crio.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/local/bin/render
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/crio-render.service: { link: /etc/systemd/system/crio-render.service }
  /usr/local/bin/render:
    text: |
      #!/bin/bash
      set -euo pipefail
      envsubst < /usr/share/site/crio.tmpl > /etc/crio/site.conf
    mode: "0755"
expect: { verdict: pass }
