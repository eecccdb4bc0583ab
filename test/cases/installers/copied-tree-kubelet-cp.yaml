title: The kubelet's unit copies a whole directory of certificates into place, the client CA among them.
base: kubeadm-containerd-1.7
files:
  /usr/bin/cp: { program: x86_64 }
  /usr/share/node/trust/clients.crt: { certificate: { days: 300 } }
  /var/lib/kubelet/config.yaml: { replace: [[/etc/kubernetes/pki/ca.crt, /var/lib/kubelet/trust/clients.crt]] }
  /etc/systemd/system/kubelet.service.d/20-seed.conf: |
    [Service]
    ExecStartPre=/bin/cp -a /usr/share/node/trust /var/lib/kubelet/
expect: { verdict: pass }
