port 10250 is taken: listen TCP-LISTEN:10250
port 10250 is taken on loopback: listen TCP-LISTEN:10250,bind=127.0.0.1
port 10250 is taken for UDP: listen UDP-LISTEN:10250
port 10250 is taken and the kubelet moved: "listen TCP-LISTEN:10250; config 'port: 10260'"
health port is taken: listen TCP-LISTEN:10248
read-only port is taken: listen TCP-LISTEN:10255
bind address is not the node's: "config 'address: 192.0.2.99'"
resolvConf names a missing file: "config 'resolvConf: /run/systemd/resolve/resolv.conf'"
resolvConf is turned off: |
  config 'resolvConf: ""'
resolv.conf is a dangling link: ln -sf /run/systemd/resolve/stub-resolv.conf /etc/resolv.conf
resolv.conf has four servers: file /etc/resolv.conf 'nameserver 127.0.0.'{1,2,3,4}
host name is not in the hosts file: sed -i /node1/d /etc/hosts
kernel defaults are protected and right: "config 'protectKernelDefaults: true'"
kernel defaults are protected and wrong: "config 'protectKernelDefaults: true'; echo 0 > /proc/sys/vm/overcommit_memory"
kernel defaults are wrong and writable: echo 0 > /proc/sys/vm/overcommit_memory
kubelet's folder is read-only: mount --bind -o ro /var/lib/kubelet /var/lib/kubelet
containerd's folder is read-only: mount --bind -o ro /var/lib/containerd /var/lib/containerd
kubelet's folder is full: tmpfs /opendata size=64k; head -c 64k /dev/zero > /opendata/fill; flags --root-dir=/opendata/kubelet
kubelet's folder is a link: mv /var/lib/kubelet /var/kubelet; ln -s /var/kubelet /var/lib/kubelet
CPU checkpoint is empty: touch /var/lib/kubelet/cpu_manager_state
CPU checkpoint is another policy's: |
  file /var/lib/kubelet/cpu_manager_state '{"policyName":"static","defaultCpuSet":"0-1","checksum":1}'
empty CPU checkpoint is removed at start: |
  touch /var/lib/kubelet/cpu_manager_state
  service kubelet 'ExecStartPre=/bin/rm -f /var/lib/kubelet/cpu_manager_state'
swap is only in a comment of fstab: file /etc/fstab '#/swap.img none swap sw 0 0'
proxy is set for containerd: service containerd Environment=HTTPS_PROXY=http://127.0.0.1:3128
kmsg is missing: rm /dev/kmsg
