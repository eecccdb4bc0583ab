title: A Python script, run by its own name, writes the config.
base: kubeadm-containerd-1.7
files:
  /usr/bin/python3: { program: x86_64 }
  /usr/local/bin/render:
    mode: "0755"
    text: |
      #!/usr/bin/python3
      open('/var/lib/kubelet/config.yaml','w').write(x)
  /var/lib/kubelet/config.yaml: null
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/local/bin/render
expect: { verdict: pass }
