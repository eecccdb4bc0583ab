title: firewalld is enabled, and a range of ports covers the kubelet's.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/firewalld.service: "[Service]\nExecStart=/usr/sbin/firewalld\n"
  /etc/systemd/system/multi-user.target.wants/firewalld.service: { link: "/etc/systemd/system/firewalld.service" }
  /etc/firewalld/zones/public.xml: "<zone><port protocol=\"tcp\" port=\"10248-10259\"/></zone>\n"
expect:
  verdict: pass
  check: firewall
