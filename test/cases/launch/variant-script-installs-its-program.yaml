title: A script installs the package of the program that it then runs.
base: kubeadm-containerd-1.7
files:
  /usr/local/bin/pre:
    mode: "0755"
    text: |
      #!/bin/bash
      set -e
      rpm -q jq || dnf install -y jq
      /usr/bin/jq . /etc/x.json
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/local/bin/pre
expect: { verdict: pass }
