title: The CPU checkpoint is from another policy, and the unit removes it before each start.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/cpu_manager_state: '{"policyName":"static","defaultCpuSet":"0-7","checksum":14413152}'
  /etc/systemd/system/kubelet.service.d/20-site.conf: |
    [Service]
    ExecStartPre=/bin/rm -f /var/lib/kubelet/cpu_manager_state
expect:
  verdict: pass
  check: checkpoints
