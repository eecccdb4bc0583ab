title: /proc/sys is read-only, and the unit remounts it.
base: system/sysctl-read-only-in-a-container
files:
  /etc/systemd/system/kubelet.service.d/30.conf: |
    [Service]
    ExecStartPre=/bin/mount -o remount,rw /proc/sys
expect: { verdict: pass }
