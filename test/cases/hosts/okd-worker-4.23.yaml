title: A healthy OKD 4.23 worker, whose reservations come from a drop-in that a unit writes at each boot.
base: okd-worker-4.20
assume: { kubelet: 1.36.1, crio: 1.36.1, crun: "1.24" }
files:
  /etc/node-sizing.env: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    Requires=crio.service kubelet-dependencies.target
    After=kubelet-dependencies.target

    [Service]
    Type=notify
    EnvironmentFile=/etc/os-release
    ExecStartPre=/bin/mkdir -p /etc/kubernetes/manifests /etc/openshift/kubelet.conf.d
    ExecStart=/usr/local/bin/kubenswrapper /usr/bin/kubelet \
      --config=/etc/kubernetes/kubelet.conf --config-dir=/etc/openshift/kubelet.conf.d \
      --bootstrap-kubeconfig=/etc/kubernetes/kubeconfig --kubeconfig=/var/lib/kubelet/kubeconfig \
      --container-runtime-endpoint=/var/run/crio/crio.sock --node-ip=${KUBELET_NODE_IP} \
      --node-labels=node-role.kubernetes.io/worker,node.openshift.io/os_id=${ID},${CUSTOM_KUBELET_LABELS}
    Restart=always

    [Install]
    WantedBy=multi-user.target
  /etc/kubernetes/kubelet.conf:
    append: |
      failSwapOn: false
      systemReservedCgroup: /system.slice
      enforceNodeAllocatable: [pods, system-reserved-compressible]
  /var/usrlocal/sbin/dynamic-system-reserved-calc.sh:
    mode: "0755"
    text: |
      #!/bin/bash
      directory=/etc/openshift/kubelet.conf.d
      mkdir -p "$directory"
      printf '%s\n' 'apiVersion: kubelet.config.k8s.io/v1beta1' 'kind: KubeletConfiguration' \
        "systemReserved: { memory: $2, cpu: $3 }" > "$directory/20-auto-sizing.conf"
  /etc/openshift/kubelet.conf.d/20-auto-sizing.conf: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
    systemReserved: { memory: 1Gi, cpu: 500m }
expect: { verdict: pass, quiet: true }
