title: OKD's placeholder pull secret was used with an OpenShift release.
base: ocp-bootstrap-4.7
files:
  /var/roothome/.docker/config.json: '{"auths":{"fake":{"auth":"aWQ6cGFzcwo="}}}'
expect:
  verdict: fail
  check: pull-secret
  names: [/root/.docker/config.json, quay.io]
