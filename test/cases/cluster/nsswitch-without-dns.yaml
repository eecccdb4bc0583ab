title: A hardening script left only the hosts file in nsswitch.conf.
base: okd-worker-4.14
files:
  /etc/nsswitch.conf: "hosts: files myhostname\n"
expect: { verdict: fail, check: api-dns, names: [nsswitch.conf, api-int.okd.example.test] }
