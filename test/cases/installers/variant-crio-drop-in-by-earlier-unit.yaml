title: The kubelet uses cgroupfs, and an earlier unit writes the drop-in that sets CRI-O to it.
base: kubeadm-crio
files:
  /var/lib/kubelet/config.yaml: { replace: [ [ "cgroupDriver: systemd", "cgroupDriver: cgroupfs" ] ] }
  /etc/systemd/system/crio-render.service: |
    [Unit]
    Before=crio.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/local/bin/render
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/crio-render.service: { link: /etc/systemd/system/crio-render.service }
  /usr/local/bin/render:
    text: |
      #!/bin/bash
      set -euo pipefail
      cat > /etc/crio/crio.conf.d/20-cgroups.conf <<EOF
      [crio.runtime]
      cgroup_manager = "cgroupfs"
      conmon_cgroup = "pod"
      EOF
    mode: "0755"
expect: { verdict: pass }
