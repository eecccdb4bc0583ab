title: CRI-O's --config is missing, and the earlier unit writes another file.
base: kubeadm-crio
files:
  /usr/bin/cp: { program: x86_64 }
  /etc/default/crio: |
    CRIO_CONFIG_OPTIONS=--config=/etc/crio/site.conf
  /etc/systemd/system/x.service: |
    [Unit]
    Before=crio.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/cp /usr/share/motd /etc/motd
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/x.service: { link: /etc/systemd/system/x.service }
expect: { verdict: fail, names: [ /etc/crio/site.conf ] }
