joined node: joined
joined node lost its config: joined; rm $CONFIG
joined node lost its kubeconfig: joined; rm $KUBECONFIG_FILE
client certificate has expired: joined -1
client certificate expires tomorrow: joined 1
expired certificate has a bootstrap token: |
  joined -1
  kubeconfig /etc/kubernetes/bootstrap-kubelet.conf 'token: abcdef.0123456789abcdef'
client certificate link dangles: joined; rm /var/lib/kubelet/pki/kubelet-client-1.pem
client certificate is empty: joined; truncate --size 0 /var/lib/kubelet/pki/kubelet-client-1.pem
kubeconfig is no YAML: "joined; lines '  broken: [' >> $KUBECONFIG_FILE"
kubeconfig has CRLF: joined; crlf $KUBECONFIG_FILE
cluster CA is missing: joined; rm /etc/kubernetes/pki/ca.crt
client CA is in place: certificate /run/unused.pem 1; client_ca /etc/kubernetes/pki/ca.crt
client CA is missing: client_ca /etc/kubernetes/pki/ca.crt
client CA holds no certificate: file /etc/kubernetes/pki/ca.crt 'not found'; client_ca /etc/kubernetes/pki/ca.crt
serving certificate is missing: flags --tls-cert-file=/etc/kubernetes/node.crt --tls-private-key-file=/etc/kubernetes/node.key
serving certificate has expired: certificate /etc/kubernetes/node.pem -1; flags --tls-cert-file=/etc/kubernetes/node.pem --tls-private-key-file=/etc/kubernetes/node.pem
serving key is another certificate's: |
  certificate /etc/kubernetes/old.pem 365
  certificate /etc/kubernetes/new.pem 365
  flags --tls-cert-file=/etc/kubernetes/new.pem --tls-private-key-file=/etc/kubernetes/old.pem
