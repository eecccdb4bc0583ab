title: The unit adds the address that the kubelet listens on.
base: system/port-address-not-on-the-host
files:
  /etc/systemd/system/kubelet.service.d/30.conf: |
    [Service]
    ExecStartPre=-/usr/sbin/ip addr add 192.0.2.99/32 dev lo
expect: { verdict: pass }
