title: daemon.json sets hosts while the unit passes -H, which Docker refuses.
base: kubespray-docker
files:
  /etc/systemd/system/docker.service: { replace: [[/usr/bin/dockerd, /usr/bin/dockerd -H unix:///var/run/docker.sock]] }
  /etc/docker/daemon.json: |
    { "hosts": ["unix:///var/run/docker.sock", "tcp://127.0.0.1:2375"] }
  /run/docker.sock: null
expect:
  verdict: fail
  check: runtime-config
  names: [hosts, /etc/docker/daemon.json, /etc/systemd/system/docker.service]
