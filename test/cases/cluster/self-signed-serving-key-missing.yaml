title: Someone removed kubelet.key and left kubelet.crt.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/pki/kubelet.crt: { certificate: { days: 100 } }
expect: { verdict: fail, check: credentials, names: [/var/lib/kubelet/pki/kubelet.key] }
