title: An AKS node.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/system/kubelet.service: null
  /usr/lib/systemd/system/kubelet.service.d: null
  /usr/bin/kubeadm: null
  /var/lib/kubelet/kubeadm-flags.env: null
  /etc/default/kubelet: |
    KUBELET_FLAGS=--address=0.0.0.0 --anonymous-auth=false --authentication-token-webhook=true --authorization-mode=Webhook --azure-container-registry-config=/etc/kubernetes/azure.json --cgroups-per-qos=true --client-ca-file=/etc/kubernetes/pki/ca.crt --cloud-config= --cloud-provider=external --cluster-dns=10.0.0.10 --container-log-max-size=50M --enforce-node-allocatable=pods --event-qps=0 --eviction-hard=memory.available<750Mi,nodefs.available<10%,nodefs.inodesFree<5%,pid.available<2000 --feature-gates= --image-gc-high-threshold=85 --image-gc-low-threshold=80 --keep-terminated-pod-volumes=false --kube-reserved=cpu=100m,memory=1638Mi,pid=1000 --max-pods=110 --pod-max-pids=-1 --protect-kernel-defaults=true --read-only-port=0 --resolv-conf=/run/systemd/resolve/resolv.conf --rotate-certificates=true --streaming-connection-idle-timeout=4h --tls-cert-file=/etc/kubernetes/certs/kubeletserver.crt --tls-private-key-file=/etc/kubernetes/certs/kubeletserver.crt
    KUBELET_REGISTER_SCHEDULABLE=true
    NETWORK_POLICY=
    KUBELET_NODE_LABELS=agentpool=np1,kubernetes.azure.com/agentpool=np1,kubernetes.azure.com/role=agent
  /etc/kubernetes/kubelet.conf: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    ConditionPathExists=/usr/local/bin/kubelet
    Wants=network-online.target containerd.service
    After=network-online.target containerd.service
    [Service]
    Restart=always
    EnvironmentFile=/etc/default/kubelet
    SuccessExitStatus=143
    ExecStartPre=/bin/bash /opt/azure/containers/kubelet.sh
    ExecStartPre=/bin/mkdir -p /var/lib/kubelet
    ExecStartPre=/bin/bash -c "if [ $(mount | grep \"/var/lib/kubelet\" | wc -l) -le 0 ] ; then /bin/mount --bind /var/lib/kubelet /var/lib/kubelet ; fi"
    ExecStartPre=/bin/mount --make-shared /var/lib/kubelet
    ExecStartPre=-/sbin/ebtables -t nat --list
    ExecStart=/usr/local/bin/kubelet \
     --enable-server \
     --node-labels="${KUBELET_NODE_LABELS}" \
     --v=2 \
     --volume-plugin-dir=/etc/kubernetes/volumeplugins \
     $KUBELET_TLS_BOOTSTRAP_FLAGS \
     $KUBELET_CONFIG_FILE_FLAGS \
     $KUBELET_CONTAINERD_FLAGS \
     $KUBELET_CGROUP_FLAGS \
     $KUBELET_FLAGS

    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/kubelet.service: { link: /etc/systemd/system/kubelet.service }
  /usr/local/bin/kubelet: { program: x86_64 }
  /usr/bin/kubelet: null
  /opt/azure/containers/kubelet.sh: |
    #!/bin/bash
    iptables -L
  /etc/systemd/system/kubelet.service.d/10-containerd.conf: |
    [Service]
    Environment="KUBELET_CONTAINERD_FLAGS=--runtime-request-timeout=15m --container-runtime-endpoint=unix:///run/containerd/containerd.sock --runtime-cgroups=/system.slice/containerd.service"
    Environment="KUBELET_CGROUP_FLAGS=--cgroup-driver=systemd"
    Environment="KUBELET_TLS_BOOTSTRAP_FLAGS=--kubeconfig /var/lib/kubelet/kubeconfig --bootstrap-kubeconfig /var/lib/kubelet/bootstrap-kubeconfig"
  /etc/kubernetes/azure.json: "{}"
  /run/systemd/resolve/resolv.conf: |
    nameserver 192.0.2.53
  /etc/kubernetes/certs/kubeletserver.crt: { certificate: { days: 300 } }
  /var/lib/kubelet/pki: null
  /var/lib/kubelet/bootstrap-kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
    - name: c
      cluster:
        certificate-authority: /etc/kubernetes/pki/ca.crt
        server: https://aks.example.test:443
    contexts:
    - name: k
      context: { cluster: c, user: k }
    current-context: k
    users:
    - name: k
      user:
        token: abcdef.0123456789abcdef
expect: { verdict: pass }
