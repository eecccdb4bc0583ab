title: A GKE node with a read-only root and the kubelet in /home.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/system/kubelet.service: null
  /usr/lib/systemd/system/kubelet.service.d: null
  /usr/bin/kubeadm: null
  /var/lib/kubelet/kubeadm-flags.env: null
  /etc/default/kubelet: |
    KUBELET_OPTS="--v=2 --cloud-provider=external --experimental-mounter-path=/home/kubernetes/containerized_mounter/mounter --cert-dir=/var/lib/kubelet/pki/ --kubeconfig=/var/lib/kubelet/kubeconfig --max-pods=110 --node-labels=cloud.google.com/gke-nodepool=p --node-status-max-images=25 --container-runtime-endpoint=unix:///run/containerd/containerd.sock --registry-qps=10 --config /var/lib/kubelet/config.yaml \"--pod-infra-container-image=registry.example.test/pause:3.8\""
    KUBE_COVERAGE_FILE="/var/log/kubelet.cov"
  /etc/kubernetes/kubelet.conf: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    Requires=network-online.target
    After=network-online.target
    [Service]
    Restart=always
    EnvironmentFile=/etc/default/kubelet
    ExecStart=/home/kubernetes/bin/kubelet $KUBELET_OPTS

    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/kubelet.service: null
  /home/kubernetes/bin/kubelet: { program: x86_64 }
  /home/kubernetes/bin/gke-exec-auth-plugin: { program: x86_64 }
  /home/kubernetes/bin/ptp: { program: x86_64 }
  /home/kubernetes/bin/host-local: { program: x86_64 }
  /home/kubernetes/bin/portmap: { program: x86_64 }
  /home/kubernetes/bin/loopback: { program: x86_64 }
  /opt/cni: null
  /etc/cni/net.d/10-bridge.conflist: { replace: [ [ '"type": "bridge"', '"type": "ptp"' ] ] }
  /proc/mounts:
    replace:
      - - /dev/vda1 / ext4 rw,relatime 0 0
        - |-
          /dev/root / ext2 ro,relatime 0 0
          /dev/sda1 /home ext4 rw,nosuid,nodev,noexec 0 0
          /dev/sda1 /var ext4 rw,nosuid,nodev,noexec 0 0
          overlayfs /etc overlay rw 0 0
          /dev/sda1 /home/kubernetes/bin ext4 rw,nosuid,nodev 0 0
          /dev/sda1 /var/lib/containerd ext4 rw,nosuid,nodev 0 0
          /dev/sda1 /var/lib/kubelet ext4 rw 0 0
  /etc/fstab: null
  /var/lib/kubelet/config.yaml:
    append: |
      kernelMemcgNotification: true
      enableDebuggingHandlers: true
      readOnlyPort: 10255
      featureGates:
        ExecProbeTimeout: false
  /var/lib/kubelet/kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
    - name: c
      cluster:
        certificate-authority: /etc/kubernetes/pki/ca.crt
        server: https://192.0.2.2
    contexts:
    - name: k
      context: { cluster: c, user: k }
    current-context: k
    users:
    - name: k
      user:
        exec:
          apiVersion: client.authentication.k8s.io/v1beta1
          command: '/home/kubernetes/bin/gke-exec-auth-plugin'
          args: [token, -i, demo]
  /etc/containerd/config.toml:
    replace:
      - - |
          version = 2
        - |
          version = 2
          required_plugins = ["io.containerd.grpc.v1.cri"]
          disabled_plugins = ["io.containerd.internal.v1.restart"]
          oom_score = -999
    append: |
      [plugins."io.containerd.grpc.v1.cri".cni]
      bin_dir = "/home/kubernetes/bin"
      conf_template = ""
      [plugins."io.containerd.grpc.v1.cri".registry.mirrors."docker.io"]
      endpoint = ["https://mirror.example.test"]
expect: { verdict: pass }
