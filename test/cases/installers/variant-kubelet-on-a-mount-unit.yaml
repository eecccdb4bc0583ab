title: The kubelet lies on a disk that a mount unit brings, and the host is off.
base: kubeadm-containerd-1.7
files:
  /proc: null
  /sys: null
  /run: null
  /usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf: { replace: [ [ ExecStart=/usr/bin/kubelet $, ExecStart=/data/bin/kubelet $ ] ] }
  /data: { dir: true }
  /etc/systemd/system/kubelet.service.d/50-site.conf: |
    [Unit]
    RequiresMountsFor=/data
  /etc/systemd/system/data.mount: |
    [Mount]
    What=/dev/sdb1
    Where=/data
    Type=ext4
    [Install]
    WantedBy=local-fs.target
  /etc/systemd/system/local-fs.target.wants/data.mount: { link: /etc/systemd/system/data.mount }
expect: { verdict: pass }
