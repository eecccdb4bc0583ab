title: runc was downloaded as runc.amd64, and never renamed or made executable.
base: kubeadm-containerd-1.7
files:
  /usr/sbin/runc: null
  /usr/local/sbin/runc.amd64: { program: x86_64, mode: "0644" }
expect:
  verdict: fail
  check: binaries
  names: [/usr/local/sbin/runc.amd64]
