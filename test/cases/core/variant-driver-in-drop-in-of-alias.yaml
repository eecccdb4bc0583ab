title: cri-o.service is an alias, and its drop-in counts.
base: kubeadm-crio
files:
  /etc/systemd/system/cri-o.service: { link: /usr/lib/systemd/system/crio.service }
  /etc/systemd/system/cri-o.service.d/10.conf: |
    [Service]
    Environment="CRIO_RUNTIME_OPTIONS=--cgroup-manager=cgroupfs --conmon-cgroup=pod"
  /var/lib/kubelet/config.yaml: { replace: [ [ "cgroupDriver: systemd", "cgroupDriver: cgroupfs" ] ] }
expect: { verdict: pass }
