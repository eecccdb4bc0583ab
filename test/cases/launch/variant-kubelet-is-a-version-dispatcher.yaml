title: /usr/bin/kubelet is a script that picks a versioned program, as on openSUSE.
base: kubeadm-containerd-1.7
files:
  /usr/bin/kubelet:
    mode: "0755"
    text: |
      #!/bin/sh
      source /etc/sysconfig/kubelet
      if [ -z "$KUBELET_VER" ]; then echo unset; exit 1; else /usr/bin/kubelet$KUBELET_VER "$@"; fi
  /etc/sysconfig/kubelet: |
    KUBELET_VER=1.29
  /usr/bin/kubelet1.29: { program: x86_64 }
expect: { verdict: pass }
