title: Python is given a start script that is gone.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/bin/python3 /opt/prepare.py
  /usr/bin/python3: { program: x86_64 }
expect: { verdict: fail, names: [ /opt/prepare.py ] }
