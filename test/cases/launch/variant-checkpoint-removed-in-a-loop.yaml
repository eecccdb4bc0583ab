title: A script removes a stale checkpoint in a loop.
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
    ExecStartPre=/opt/p.sh
  /opt/p.sh:
    mode: "0755"
    text: |
      #!/bin/sh
      for f in /var/lib/kubelet/cpu_manager_state /var/lib/kubelet/memory_manager_state; do
       rm -f "$f"
      done
expect:
  verdict: pass
  check: checkpoints
