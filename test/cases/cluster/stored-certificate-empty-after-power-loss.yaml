title: A power loss left the rotated client certificate empty.
base: okd-worker-4.14
files:
  /var/lib/kubelet/pki/kubelet-client-1.pem: ""
expect: { verdict: fail, check: credentials, names: [kubelet-client-current.pem] }
