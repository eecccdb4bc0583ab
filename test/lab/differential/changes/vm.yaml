# These need real cgroups, swap or sysctls. One VM takes them in turn, and `tidy` in trial.ts undoes them.
no change, with real cgroups: "true"
kubelet uses systemd and containerd cgroupfs: sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' $TOML
kubelet uses cgroupfs and containerd systemd: "sed -i 's/Driver: systemd/Driver: cgroupfs/' $CONFIG"
both use cgroupfs: "sed -i 's/Driver: systemd/Driver: cgroupfs/' $CONFIG; sed -i /SystemdCgroup/d $TOML"
driver key is in lower case: sed -i s/cgroupDriver/cgroupdriver/ $CONFIG
driver flag mends the config: "sed -i 's/Driver: systemd/Driver: cgroupfs/' $CONFIG; flags --cgroup-driver=systemd"
swap is on: swap_file
swap is on and allowed: "swap_file; config 'failSwapOn: false'"
swap is turned off at start: swap_file; service kubelet 'ExecStartPre=/sbin/swapoff -a'
cgroup root does not exist: "config 'cgroupRoot: /kube'"
reserved cgroup does not exist: |
  config 'enforceNodeAllocatable: [pods, kube-reserved]' 'kubeReservedCgroup: /kube.slice' 'kubeReserved: {cpu: 100m}'
static CPU policy reserves nothing: "config 'cpuManagerPolicy: static'"
static CPU policy reserves a CPU: "config 'cpuManagerPolicy: static' 'kubeReserved: {cpu: 500m}'"
