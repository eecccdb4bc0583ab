title: ExecStartPre= removes a missing checkpoint, without -f.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/rm /var/lib/kubelet/cpu_manager_state
expect:
  verdict: fail
  names:
    - cpu_manager_state
  check: units
