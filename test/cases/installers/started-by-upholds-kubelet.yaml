title: The kubelet has no link in a .wants directory, as a drop-in of multi-user.target upholds it.
# Flatcar's extensions start their services so. Replayed with systemd 252: the pod runs after a reboot.
base: kubeadm-containerd-2.1
files:
  /etc/systemd/system/multi-user.target.wants/kubelet.service: null
  /usr/lib/systemd/system/multi-user.target.d/10-kubelet.conf: "[Unit]\nUpholds=kubelet.service\n"
expect: { verdict: pass, quiet: true }
