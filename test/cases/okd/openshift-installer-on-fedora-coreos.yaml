title: OpenShift's installer made the Ignition config, and the host booted Fedora CoreOS.
base: okd-bootstrap-4.12-first-boot
files:
  /etc/systemd/system/release-image-pivot.service: null
  /etc/systemd/system/crio-configure.service: { replace: [["Requires=release-image-pivot.service\n", ""]] }
  /var/usrlocal/bin/bootstrap-pivot.sh: { text: "", mode: "0755" }
expect:
  verdict: fail
  check: release-pivot
  names: [/usr/bin/hyperkube, RHCOS]
