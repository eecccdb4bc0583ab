title: A site's program runs before CRI-O and might write crio.conf, which would not help a drop-in that does not parse.
base: kubeadm-crio
files:
  /etc/crio/crio.conf: null
  /etc/crio/crio.conf.d/50-change.conf: "[crio.runtime\n"
  /usr/local/bin/site-setup: { program: x86_64 }
  /etc/systemd/system/site-setup.service: |
    [Unit]
    Before=crio.service
    [Service]
    Type=oneshot
    ExecStart=/usr/local/bin/site-setup
  /etc/systemd/system/multi-user.target.wants/site-setup.service: { link: /etc/systemd/system/site-setup.service }
expect: { verdict: fail, names: [50-change.conf] }
