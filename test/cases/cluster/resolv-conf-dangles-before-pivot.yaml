title: The stub of systemd-resolved is off, and resolv.conf still links to its file.
base: okd-bootstrap-4.7
files:
  /run/systemd/resolve/stub-resolv.conf: null
expect: { verdict: fail, check: api-dns, names: [stub-resolv.conf, api-int.okd.example.test] }
