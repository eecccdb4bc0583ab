title: The rebase is staged, and the host has not rebooted into it.
base: okd-bootstrap-4.12-first-boot
files:
  /var/opt/openshift/.pivot-done: ""
  /run/ostree/staged-deployment: "staged"
expect:
  verdict: fail
  check: release-pivot
  names: [reboot, /usr/bin/hyperkube]
