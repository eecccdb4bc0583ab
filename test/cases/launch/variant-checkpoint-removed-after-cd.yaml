title: A script enters the kubelet's folder and removes a stale checkpoint.
base: kubeadm-containerd-1.7
files:
  /var/lib/kubelet/config.yaml:
    append: |
      cpuManagerPolicy: static
      kubeReserved:
        cpu: 500m
  /var/lib/kubelet/cpu_manager_state: '{"policyName":"none","defaultCpuSet":"","checksum":1353318690}'
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/bash /opt/pre.sh
  /opt/pre.sh: |
    cd /var/lib/kubelet
    rm -f *_manager_state
expect:
  verdict: pass
  check: checkpoints
