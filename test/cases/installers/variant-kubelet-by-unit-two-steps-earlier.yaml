title: The kubelet waits for a unit, which waits for the one that downloads the kubelet.
base: kubeadm-containerd-1.7
files:
  /usr/bin/kubelet: null
  /etc/systemd/system/kubelet.service.d/50-site.conf: |
    [Unit]
    Requires=configure.service
    After=configure.service
  /etc/systemd/system/configure.service: |
    [Unit]
    Requires=fetch.service
    After=fetch.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/mkdir -p /var/log/pods
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/configure.service: { link: /etc/systemd/system/configure.service }
  /etc/systemd/system/fetch.service: |
    [Unit]

    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/local/sbin/fetch
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/fetch.service: { link: /etc/systemd/system/fetch.service }
  /usr/local/sbin/fetch:
    text: |
      #!/bin/bash
      set -euo pipefail
      for b in kubelet kubeadm; do
       curl -fo "/usr/bin/$b" "https://files.example/$b"
       chmod +x "/usr/bin/$b"
      done
    mode: "0755"
expect: { verdict: pass }
