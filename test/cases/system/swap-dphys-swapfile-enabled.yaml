title: On a Raspberry Pi, dphys-swapfile turns swap on at each boot.
base: kubeadm-containerd-1.7
files:
  /etc/systemd/system/dphys-swapfile.service: "[Service]\nExecStart=/sbin/dphys-swapfile swapon\n"
  /etc/systemd/system/multi-user.target.wants/dphys-swapfile.service:
    { link: "/etc/systemd/system/dphys-swapfile.service" }
expect:
  verdict: warn
  check: swap
  names: ["dphys-swapfile"]
