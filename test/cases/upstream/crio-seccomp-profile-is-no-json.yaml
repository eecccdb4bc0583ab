title: The seccomp profile has a comma too many, and CRI-O exits with "unable to load seccomp profile".
base: kubeadm-crio
files:
  /etc/crio/seccomp.json: '{"defaultAction": "SCMP_ACT_ERRNO",}'
  /etc/crio/crio.conf.d/50-change.conf: |
    [crio.runtime]
    seccomp_profile = "/etc/crio/seccomp.json"
expect: { verdict: fail, names: [seccomp_profile, 50-change.conf] }
