title: An empty resolv.conf falls back to the dnsmasq on loopback.
base: okd-worker-4.7
files:
  /etc/resolv.conf: |
    search okd.example.test
  /etc/nsswitch.conf: |
    hosts: files dns
  /proc/net/udp: |2
      sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
     1: 0100007F:0035 00000000:0000 07 00000000:00000000 00:00000000 00000000 0 0 2002 2 0 0
  /proc/net/tcp:
    append: |2
         1: 0100007F:0035 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 20003 1 0000000000000000 100 0 0 10 0
  /etc/dnsmasq.conf: |
    address=/api-int.okd.example.test/192.0.2.5
  /usr/sbin/dnsmasq: { program: x86_64 }
expect: { verdict: pass }
