title: The kubelet talks to iSulad, which is stopped, and of which the agent knows nothing.
base: kubeadm
assume: { kubelet: 1.29.4 }
files:
  /var/lib/kubelet/kubeadm-flags.env: { replace: [[containerd/containerd.sock, isulad.sock]] }
  /usr/lib/systemd/system/isulad.service: |
    [Service]
    ExecStart=/usr/bin/isulad
expect: { verdict: pass, check: runtime-endpoint }
