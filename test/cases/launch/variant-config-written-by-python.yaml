title: A Python script writes the missing config first.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml: null
  /usr/bin/python3:
    program: x86_64
  /opt/render.py: |
    open("/var/lib/kubelet/config.yaml","w")
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/usr/bin/python3 /opt/render.py
expect:
  verdict: pass
