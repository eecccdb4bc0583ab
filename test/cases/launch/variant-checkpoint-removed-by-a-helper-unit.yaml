title: A oneshot that the unit wants removes a stale checkpoint.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/cpu_manager_state: '{"policyName":"static","defaultCpuSet":"0-3","checksum":0}'
  /etc/systemd/system/clean-state.service: |
    [Service]
    Type=oneshot
    ExecStart=/bin/rm -f /var/lib/kubelet/cpu_manager_state
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Wants=clean-state.service
    After=clean-state.service
expect: { verdict: pass }
