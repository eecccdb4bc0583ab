#!/bin/bash
# Makes this guest the control plane cp1 at 192.0.2.10. Its servers are plain processes, which start sooner than pods.
set -euo pipefail
source /opt/cluster/vocabulary.sh

hostname cp1
ip link delete eth0
ip link add lan address 02:00:00:00:00:10 up type bridge
ip address add 192.0.2.10/24 dev lan
ip route add default dev lan

phase() { kubeadm init phase "$@" --config /opt/cluster/kubeadm.yaml; }
phase certs all
phase kubeconfig all
phase etcd local
phase control-plane all
for server in etcd kube-apiserver kube-controller-manager; do
  mapfile -t words < <(sed -n '/- command:/,/^    [a-z]/s/^    - //p' "$MANIFESTS/$server.yaml")
  systemd-run --unit "$server" --property Restart=always --property RestartSec=1 --property StartLimitIntervalSec=0 "/opt/programs/env/bin/${words[0]}" "${words[@]:1}"
done
wait_for kubectl --kubeconfig /etc/kubernetes/super-admin.conf get --raw /readyz
phase upload-config kubeadm
# This phase ends by annotating the control plane's Node.
create_node cp1
phase upload-config kubelet
kubectl delete node cp1
phase bootstrap-token
wait_for kubectl get serviceaccount default
