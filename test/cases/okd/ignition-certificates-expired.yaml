title: The bootstrap host was booted two days after its Ignition config was made.
base: okd-bootstrap-4.12
files:
  /var/opt/openshift/tls/kubelet-signer.crt: { certificate: { days: -1 } }
  /var/opt/openshift/tls/kube-apiserver-internal-lb-server.crt: { certificate: { days: -1 } }
expect:
  verdict: fail
  check: ignition-certificates
  names: [kubelet-signer.crt, 24 hours]
