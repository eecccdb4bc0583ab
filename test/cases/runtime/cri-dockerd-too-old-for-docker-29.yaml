title: Docker went to 29.0, which refuses the API version of this cri-dockerd.
base: runtime/cri-dockerd-too-old-for-kubelet
assume: { docker: 29.0.2, cri-dockerd: 0.3.14 }
expect:
  verdict: fail
  check: runtime-version
  names: [cri-dockerd, "1.44", min-api-version]
