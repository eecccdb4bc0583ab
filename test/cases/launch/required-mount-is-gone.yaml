title: The unit requires a mount that was taken out of /etc/fstab.
base: kubeadm-containerd-1.7
files:
  /run/systemd/generator/-.mount: |
    [Mount]
    Where=/
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Requires=var-lib-kubelet.mount
    After=var-lib-kubelet.mount
expect: { verdict: fail, names: [ var-lib-kubelet.mount ] }
