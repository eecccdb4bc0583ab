title: containerd imports a file that an earlier unit writes.
base: kubeadm-containerd-1.7
files:
  /etc/containerd/config.toml:
    replace:
      - - version = 2
        - |-
          version = 2
          imports = ["/etc/containerd/mirrors.toml"]
  /etc/systemd/system/mirrors.service: |
    [Unit]
    Before=containerd.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/bin/sh -c 'curl -fo /etc/containerd/mirrors.toml http://config.example/mirrors'
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/mirrors.service: { link: /etc/systemd/system/mirrors.service }
expect: { verdict: pass }
