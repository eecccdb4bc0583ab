title: A mirror in a registries drop-in has a URL scheme, so CRI-O refuses to start.
base: kubeadm-crio
files:
  /etc/containers/registries.conf.d/mirror.conf: |
    [[registry]]
    location = "docker.io"

    [[registry.mirror]]
    location = "https://mirror.example.test"
  /run/crio: null
expect:
  verdict: fail
  check: registries
  names: [/etc/containers/registries.conf.d/mirror.conf]
