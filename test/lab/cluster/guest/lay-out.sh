#!/bin/bash
# lay-out.sh API_ADDRESS: turns the lab's standalone node, while it is off, into one with fresh kubeadm packages.
set -euo pipefail
rm -rf /etc/systemd/system/kubelet.service /var/lib/kubelet /etc/kubernetes
mkdir -p /etc/kubernetes/manifests /etc/cni/net.d /opt/cni/bin /usr/lib/systemd/system/kubelet.service.d /root/.kube
mv /usr/local/bin/{kubelet,kubeadm} /usr/bin/
ln -s /opt/programs/env/bin/kubectl /usr/bin/
ln -s /etc/kubernetes/admin.conf /root/.kube/config
cp /opt/programs/env/lib/cni/{bridge,host-local,loopback,portmap} /opt/cni/bin/
printf '%s\n' '127.0.0.1 localhost' '192.0.2.15 node1' "$1 api.cluster.example" > /etc/hosts
echo KUBELET_EXTRA_ARGS= > /etc/default/kubelet

cat > /usr/lib/systemd/system/kubelet.service << 'UNIT'
[Service]
ExecStart=/usr/bin/kubelet
Restart=always
StartLimitInterval=0
RestartSec=10

[Install]
WantedBy=multi-user.target
UNIT
cat > /usr/lib/systemd/system/kubelet.service.d/10-kubeadm.conf << 'UNIT'
[Service]
Environment="KUBELET_KUBECONFIG_ARGS=--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --kubeconfig=/etc/kubernetes/kubelet.conf"
Environment="KUBELET_CONFIG_ARGS=--config=/var/lib/kubelet/config.yaml"
EnvironmentFile=-/var/lib/kubelet/kubeadm-flags.env
EnvironmentFile=-/etc/default/kubelet
ExecStart=
ExecStart=/usr/bin/kubelet $KUBELET_KUBECONFIG_ARGS $KUBELET_CONFIG_ARGS $KUBELET_KUBEADM_ARGS $KUBELET_EXTRA_ARGS
UNIT
ln -s /usr/lib/systemd/system/kubelet.service /etc/systemd/system/multi-user.target.wants/

cat > /etc/cni/net.d/10-pods.conflist << 'JSON'
{
  "cniVersion": "0.4.0",
  "name": "pods",
  "plugins": [
    {
      "type": "bridge",
      "bridge": "cni0",
      "isDefaultGateway": true,
      "ipMasq": true,
      "ipam": { "type": "host-local", "subnet": "10.244.1.0/24" }
    },
    { "type": "portmap", "capabilities": { "portMappings": true } }
  ]
}
JSON
