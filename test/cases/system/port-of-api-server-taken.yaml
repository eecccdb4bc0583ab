title: A load balancer on a control plane node holds the API server's port.
base: kubeadm-containerd-1.7
files:
  /proc/net/tcp:
    { append: "   1: 00000000:192B 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 31337 1\n" }
  /proc/812/comm: "haproxy\n"
  /proc/812/cgroup: "0::/system.slice/haproxy.service\n"
  /proc/812/fd/7: { link: "socket:[31337]" }
  /etc/kubernetes/manifests/kube-apiserver.yaml: "apiVersion: v1\nkind: Pod\nmetadata: {name: kube-apiserver}\nspec:\n  containers:\n  - name: kube-apiserver\n    image: kube-apiserver\n    command:\n    - --secure-port=6443\n"
expect:
  verdict: warn
  check: ports
  names: ["6443", "haproxy"]
