title: The kubelet has a proxy, and no_proxy covers the API server by its network.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: "https_proxy=http://proxy.example.test:3128\nno_proxy=localhost, 192.0.2.0/24\n"
expect: { verdict: pass, quiet: true }
