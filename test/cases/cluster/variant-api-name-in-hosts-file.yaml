title: There is no name server, and the hosts file has the API name.
base: kubeadm-containerd-1.7
files:
  /etc/kubernetes/kubelet.conf: { replace: [[192.0.2.10, lb.example.test]] }
  /etc/resolv.conf: "search example.test\n"
  /etc/hosts: { append: "192.0.2.10 lb.example.test\n" }
expect: { verdict: pass, check: api-dns }
