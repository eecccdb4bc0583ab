title: Old kubespray with flags only and Docker on cgroupfs.
base: kubespray-docker
assume: { kubelet: 1.12.7, docker: 18.06.1 }
files:
  /etc/kubernetes/kubelet.env: |
    KUBE_LOGTOSTDERR="--logtostderr=true"
    KUBELET_ADDRESS="--address=0.0.0.0 --node-ip=192.0.2.11"
    KUBELET_ARGS="--kubeconfig=/etc/kubernetes/kubelet.conf --allow-privileged=true --authentication-token-webhook --enforce-node-allocatable="" --client-ca-file=/etc/kubernetes/ssl/ca.crt --pod-manifest-path=/etc/kubernetes/manifests --cgroup-driver=cgroupfs --docker-disable-shared-pid=True --anonymous-auth=false --fail-swap-on=True --runtime-cgroups=/systemd/system.slice --kubelet-cgroups=/systemd/system.slice --kube-reserved cpu=100m,memory=256M --node-labels=node-role.kubernetes.io/node='' "
    PATH=/usr/local/bin:/usr/sbin:/usr/bin
  /usr/bin/containerd: null
  /usr/bin/containerd-shim: null
  /usr/bin/runc: null
  /usr/bin/docker-containerd: { program: x86_64 }
  /usr/bin/docker-containerd-shim: { program: x86_64 }
  /usr/bin/docker-runc: { program: x86_64 }
expect: { verdict: pass }
