title: ExecStartPre= corrects the cgroup driver in an environment file.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--cgroup-driver=cgroupfs
  /usr/bin/sed:
    program: x86_64
  /etc/systemd/system/kubelet.service.d/20-local.conf: |
    [Service]
    ExecStartPre=/bin/sed -i s/cgroupfs/systemd/ /etc/default/kubelet
expect:
  verdict: pass
