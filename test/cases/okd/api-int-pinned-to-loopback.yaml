title: A worker got the hosts entry of a single-node cluster, which sends api-int to the host itself.
base: okd-worker-4.14
files:
  /etc/hosts: { append: "127.0.0.1 api-int.okd.example.test\n" }
expect:
  verdict: fail
  check: api-dns
  names: [/etc/hosts, 127.0.0.1]
