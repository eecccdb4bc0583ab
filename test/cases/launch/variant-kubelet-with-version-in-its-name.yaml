title: openSUSE picks the kubelet’s version in a script.
base: kubeadm-crio
files:
  /usr/bin/kubelet:
    mode: "0755"
    text: |
      #!/bin/sh
      # Loader Script
      source /etc/sysconfig/kubelet
      if [ -z "$KUBELET_VER" ]
      then
        echo "ERROR: KUBELET_VER= not defined"
        exit 1
      else
        /usr/bin/kubelet$KUBELET_VER "$@"
      fi
  /usr/bin/kubelet1.27: { program: x86_64 }
  /etc/sysconfig/kubelet: |
    KUBELET_VER=1.27
  /proc/mounts:
    replace:
      - - ext4 rw,relatime 0 0
        - |-
          btrfs ro,subvol=/@/.snapshots/1/snapshot 0 0
          /dev/vda1 /var btrfs rw 0 0
          /dev/vda1 /opt btrfs rw 0 0
          overlay /etc overlay rw 0 0
  /etc/fstab: null
  /proc/filesystems:
    append: |
      	btrfs
  /etc/containers/storage.conf: { replace: [ [ overlay, btrfs ] ] }
  /etc/nsswitch.conf: null
  /usr/etc/nsswitch.conf: |
    hosts: files dns
expect: { verdict: pass, check: kubelet-flags }
