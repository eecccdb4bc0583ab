title: br_netfilter is not loaded, and the pod network uses no bridge.
base: kubeadm-containerd-1.7
files:
  /proc/sys/net/bridge: null
  /proc/modules: ""
  /etc/cni/net.d/10-bridge.conflist: null
  /etc/cni/net.d/05-cilium.conflist: "{\"cniVersion\":\"0.3.1\",\"name\":\"cilium\",\"plugins\":[{\"type\":\"cilium-cni\"}]}\n"
  /opt/cni/bin/cilium-cni: { program: "x86_64" }
expect:
  verdict: pass
  check: forwarding
