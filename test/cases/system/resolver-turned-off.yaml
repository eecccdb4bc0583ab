title: There is no /etc/resolv.conf, and resolvConf is empty.
base: kubeadm-containerd-1.7
files:
  /etc/resolv.conf: null
  /var/lib/kubelet/config.yaml: { append: "resolvConf: \"\"\n" }
expect:
  verdict: pass
