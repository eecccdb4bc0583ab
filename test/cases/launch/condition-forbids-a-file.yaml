title: The unit must not start while a maintenance file exists, and it was left behind.
base: kubeadm-containerd-1.7
files:
  /etc/kubernetes/maintenance: ""
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    ConditionPathExists=!/etc/kubernetes/maintenance
expect: { verdict: fail, names: [ /etc/kubernetes/maintenance ] }
