title: A new 4.20 worker has no reservations, address, certificate or pod network yet. Each arrives by itself.
base: okd-worker-4.20
files:
  /etc/node-sizing.env: null
  /etc/systemd/system/kubelet.service.d/20-nodenet.conf: null
  /etc/kubernetes/cni/net.d/00-multus.conf: null
  /run/crio: null
  /var/lib/cni: null
  /var/lib/kubelet/kubeconfig: null
  /var/lib/kubelet/pki: null
expect: { verdict: pass, quiet: true }
