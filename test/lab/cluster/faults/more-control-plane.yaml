70-audit-policy-not-mounted:
  stage: control-plane
  node: |
    echo '{"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [{"level": "None"}]}' > /etc/kubernetes/audit.json
    sed -i 's|^    - --allow-privileged=true|&\n    - --audit-policy-file=/etc/kubernetes/audit.json|' $MANIFESTS/kube-apiserver.yaml
  shows: pod_logged 'audit.json.*no such file'
  names: not mount

71-unknown-flag:
  stage: control-plane
  node: sed -i 's/^    - --allow-privileged=true/&\n    - --insecure-port=0/' $MANIFESTS/kube-apiserver.yaml
  shows: pod_logged 'unknown flag' && ! pgrep --exact kube-apiserver
  names: "unknown flag: --insecure-port"

# The manifests still have the address that the host had at kubeadm init.
72-address-lost:
  stage: control-plane
  node: sed -i s/192.0.2.15/192.0.2.99/g $MANIFESTS/*.yaml
  shows: pod_logged 'cannot assign requested address'
  names: 192[.]0[.]2[.]99

73-static-pod-path-emptied:
  stage: control-plane
  node: 'sed -i ''s/^staticPodPath:.*/staticPodPath: ""/'' /var/lib/kubelet/config.yaml'
  shows: logged 'Unable to register node'
  names: staticPodPath

# A restore has brought back an older key.
74-key-of-another-certificate:
  stage: control-plane
  node: cp $PKI/apiserver-kubelet-client.key $PKI/apiserver.key
  shows: pod_logged 'private key does not match'
  names: does not match
