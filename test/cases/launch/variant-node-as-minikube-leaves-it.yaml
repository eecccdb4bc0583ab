title: A minikube node with socket-activated cri-dockerd.
base: kubeadm-containerd-1.7
assume: { docker: 26.1.1 }
files:
  /usr/bin/dockerd: { program: x86_64 }
  /usr/bin/docker: { program: x86_64 }
  /usr/bin/cri-dockerd: { program: x86_64 }
  /usr/bin/docker-proxy: { program: x86_64 }
  /usr/bin/docker-init: { program: x86_64 }
  /etc/containerd/config.toml: |
    disabled_plugins = ["cri"]
  /usr/lib/systemd/system/docker.service: |
    [Unit]
    Requires=docker.socket
    Wants=containerd.service
    [Service]
    Type=notify
    ExecStart=/usr/bin/dockerd -H fd:// --containerd=/run/containerd/containerd.sock
  /usr/lib/systemd/system/docker.socket: |
    [Socket]
    ListenStream=/run/docker.sock
  /usr/lib/systemd/system/cri-docker.socket: |
    [Socket]
    ListenStream=%t/cri-dockerd.sock
  /usr/lib/systemd/system/cri-docker.service: |
    [Unit]
    Requires=cri-docker.socket
    [Service]
    Type=notify
    ExecStart=/usr/bin/cri-dockerd --container-runtime-endpoint fd:// --network-plugin=cni --hairpin-mode=hairpin-veth
  /etc/systemd/system/sockets.target.wants/cri-docker.socket: { link: /usr/lib/systemd/system/cri-docker.socket }
  /etc/systemd/system/sockets.target.wants/docker.socket: { link: /usr/lib/systemd/system/docker.socket }
  /var/lib/kubelet/kubeadm-flags.env: |
    KUBELET_KUBEADM_ARGS="--container-runtime-endpoint=unix:///var/run/cri-dockerd.sock"
  /usr/bin/kubelet: null
  /var/lib/minikube/binaries/v1.29.4/kubelet: { program: x86_64 }
  /var/lib/minikube/binaries/v1.29.4/kubeadm: { program: x86_64 }
  /etc/systemd/system/kubelet.service.d/10-kubeadm.conf: |
    [Unit]
    Wants=docker.socket
    [Service]
    ExecStart=
    ExecStart=/var/lib/minikube/binaries/v1.29.4/kubelet --bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf --config=/var/lib/kubelet/config.yaml --hostname-override=minikube --kubeconfig=/etc/kubernetes/kubelet.conf --node-ip=192.0.2.11

    [Install]
  /var/lib/kubelet/config.yaml:
    replace: [ [ "cgroupDriver: systemd", "cgroupDriver: cgroupfs" ] ]
    append: |
      containerRuntimeEndpoint: unix:///var/run/cri-dockerd.sock
  /etc/docker/daemon.json: '{"exec-opts":["native.cgroupdriver=cgroupfs"],"log-driver":"json-file","log-opts":{"max-size":"100m"},"storage-driver":"overlay2"}'
  /etc/hosts:
    append: |
      192.0.2.11	control-plane.minikube.internal
  /etc/kubernetes/kubelet.conf: { replace: [ [ 192.0.2.10:6443, control-plane.minikube.internal:8443 ] ] }
expect: { verdict: pass }
