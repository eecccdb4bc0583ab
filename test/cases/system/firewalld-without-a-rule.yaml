title: firewalld is enabled with its default rules.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/firewalld.service: "[Service]\nExecStart=/usr/sbin/firewalld\n"
  /etc/systemd/system/multi-user.target.wants/firewalld.service: { link: "/etc/systemd/system/firewalld.service" }
expect:
  verdict: warn
  check: firewall
  names: ["10250"]
