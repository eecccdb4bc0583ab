title: Another program holds the read-only port, which this kubelet opens.
base: kubeadm-containerd-1.7
files:
  /proc/net/tcp:
    { append: "   1: 00000000:280F 00000000:0000 0A 00000000:00000000 00:00000000 00000000   998        0 31337 1\n" }
  /var/lib/kubelet/config.yaml: { append: "readOnlyPort: 10255\n" }
expect:
  verdict: fail
  check: ports
  names: ["10255"]
