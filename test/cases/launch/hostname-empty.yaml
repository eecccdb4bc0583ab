title: The host name is empty.
base: kubeadm-containerd-1.7
files:
  /etc/hostname: |+
    
  /proc/sys/kernel/hostname: |+
    
expect:
  verdict: fail
  names:
    - hostname
  check: node-name
