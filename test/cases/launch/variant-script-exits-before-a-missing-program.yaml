title: A script leaves early on a host without a GPU, before it would run a program that is missing.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/pre:
    mode: "0755"
    text: |
      #!/bin/bash
      set -e
      if ! lspci | grep -qi nvidia; then
        exit 0
      fi
      /usr/bin/nvidia-smi -pm 1
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/local/bin/pre
expect: { verdict: pass }
