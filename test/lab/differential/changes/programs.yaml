no change: "true"
kubelet is missing: rm /usr/local/bin/kubelet
kubelet link dangles: ln -sf /opt/k8s/1.99.0/kubelet /usr/local/bin/kubelet
kubelet is not executable: rm /usr/local/bin/kubelet; install -m 644 $KUBELET /usr/local/bin/kubelet
kubelet is executable by root alone: rm /usr/local/bin/kubelet; install -m 700 $KUBELET /usr/local/bin/kubelet
kubelet download was cut short: rm /usr/local/bin/kubelet; head -c 5M $KUBELET > /usr/local/bin/kubelet; chmod +x /usr/local/bin/kubelet
kubelet is a saved error page: rm /usr/local/bin/kubelet; script /usr/local/bin/kubelet "<?xml version='1.0'?><Error><Code>NoSuchKey</Code></Error>"
kubelet is on a noexec mount: tmpfs /opendata noexec; cp $KUBELET /opendata/; exec_start /opendata/kubelet
kubelet is on a nosuid mount: tmpfs /opendata nosuid,nodev; cp $KUBELET /opendata/; exec_start /opendata/kubelet
kubelet is named without a folder: exec_start kubelet
kubelet moved and its unit followed: move /usr/local/bin/kubelet /opendata/bin; exec_start /opendata/bin/kubelet
wrapper runs the kubelet: script /opendata/kubelet.sh '#!/bin/bash' 'set -e' 'exec /usr/local/bin/kubelet "$@"'; exec_start /opendata/kubelet.sh
wrapper names a missing kubelet: script /opendata/kubelet.sh '#!/bin/bash' '/usr/bin/hyperkube kubelet "$@"'; exec_start /opendata/kubelet.sh
wrapper has CRLF: script /opendata/kubelet.sh '#!/bin/bash' 'exec /usr/local/bin/kubelet "$@"'; crlf /opendata/kubelet.sh; exec_start /opendata/kubelet.sh
wrapper's interpreter is missing: script /opendata/kubelet.sh '#!/usr/bin/env zsh' 'exec /usr/local/bin/kubelet "$@"'; exec_start /opendata/kubelet.sh
wrapper has no shebang: script /opendata/kubelet.sh 'exec /usr/local/bin/kubelet "$@"'; exec_start /opendata/kubelet.sh
runc is missing: rm /usr/sbin/runc
runc is not executable: chmod 644 /usr/sbin/runc
runc is empty: truncate --size 0 /usr/sbin/runc
runc is built for arm64: printf '\xb7' | dd of=/usr/sbin/runc bs=1 seek=18 conv=notrunc
runc's libseccomp is missing: sed -i 's/libseccomp\.so\.2/libseccomp.so.9/' /usr/sbin/runc
runc is only on the kubelet's PATH: |
  move /usr/sbin/runc /opendata/bin
  file /etc/environment PATH=/opendata/bin:$PATH
  service kubelet Environment=PATH=/opendata/bin:$PATH
runc is on containerd's PATH: move /usr/sbin/runc /opendata/bin; service containerd Environment=PATH=/opendata/bin:$PATH
runc is under the opt path: move /usr/sbin/runc /opendata/bin; toml '[plugins."io.containerd.internal.v1.opt"]' 'path = "/opendata"'
opt path ends in bin: move /usr/sbin/runc /opendata/bin; toml '[plugins."io.containerd.internal.v1.opt"]' 'path = "/opendata/bin"'
runc is under the default opt path: move /usr/sbin/runc /opt/containerd/bin
BinaryName names the moved runc: move /usr/sbin/runc /opendata/bin; toml 'BinaryName = "/opendata/bin/runc"'
BinaryName names an old place: toml 'BinaryName = "/usr/local/sbin/runc"'
an unusable runc comes first on the PATH: file /usr/local/sbin/runc 'not a program'
shim is missing: rm /usr/bin/containerd-shim-runc-v2
shim is in /usr/local/bin: move /usr/bin/containerd-shim-runc-v2 /usr/local/bin
containerd is missing: rm /usr/bin/containerd
ctr and the old shims are missing: rm -f /usr/bin/{ctr,containerd-shim,containerd-shim-runc-v1}
