title: The unit removes a stale checkpoint with find -exec rm.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/cpu_manager_state: '{"policyName":"static","defaultCpuSet":"0-3","checksum":0}'
  /usr/bin/find: { program: x86_64 }
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=/usr/bin/find /var/lib/kubelet -maxdepth 1 -name *_manager_state -exec rm {} +
expect: { verdict: pass }
