title: An earlier unit copies the directory with CRI-O's signature policy.
base: kubeadm-crio
files:
  /usr/bin/cp: { program: x86_64 }
  /etc/containers/policy.json: null
  /etc/systemd/system/site-files.service: |
    [Unit]
    Before=crio.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/cp -a /usr/share/site/containers/. /etc/containers/
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/site-files.service: { link: /etc/systemd/system/site-files.service }
expect: { verdict: pass }
