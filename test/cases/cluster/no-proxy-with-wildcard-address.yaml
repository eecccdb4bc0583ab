title: NO_PROXY covers the API server with a wildcard that Go does not know.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/kubelet.service.d/proxy.conf: |
    [Service]
    Environment="HTTPS_PROXY=http://proxy.example.test:3128" "NO_PROXY=localhost,192.0.2.*"
expect: { verdict: warn, check: proxy, names: [NO_PROXY, 192.0.2.10, proxy.conf] }
