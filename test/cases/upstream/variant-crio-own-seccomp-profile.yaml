title: CRI-O has a seccomp profile of the site's own.
base: upstream/crio-seccomp-profile-is-no-json
files:
  /etc/crio/seccomp.json: '{"defaultAction": "SCMP_ACT_ALLOW"}'
expect: { verdict: pass, check: runtime-config }
