title: The unit stops the service that holds port 10250.
base: kubelet/port-10250-taken
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Service]
    ExecStartPre=-/usr/bin/systemctl stop site-agent
expect: { verdict: pass }
