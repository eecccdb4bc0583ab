title: The service that holds port 10250 is stopped through Conflicts=.
base: kubelet/port-10250-taken
files:
  /etc/systemd/system/kubelet.service.d/20.conf: |
    [Unit]
    Conflicts=site-agent.service
    After=site-agent.service
expect: { verdict: pass }
