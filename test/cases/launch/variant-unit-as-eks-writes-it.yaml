title: The unit has a credential provider, single-quoted variables, and reserved cgroups that are not enforced.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/system/kubelet.service.d: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    After=containerd.service sandbox-image.service
    Requires=containerd.service sandbox-image.service
    [Service]
    Slice=runtime.slice
    ExecStartPre=/sbin/iptables -P FORWARD ACCEPT -w 5
    ExecStart=/usr/bin/kubelet \
        --config /var/lib/kubelet/config.yaml \
        --kubeconfig /etc/kubernetes/kubelet.conf \
        --container-runtime-endpoint unix:///run/containerd/containerd.sock \
        --image-credential-provider-config /etc/eks/image-credential-provider/config.json \
        --image-credential-provider-bin-dir /etc/eks/image-credential-provider \
        $KUBELET_ARGS \
        $KUBELET_EXTRA_ARGS
  /etc/systemd/system/sandbox-image.service: |
    [Service]
    Type=oneshot
    ExecStart=/usr/bin/ctr version
  /etc/systemd/system/kubelet.service.d/10-args.conf: |
    [Service]
    Environment='KUBELET_ARGS=--node-ip=192.0.2.11 --pod-infra-container-image=r.example.test/eks/pause:3.5 --v=2 --hostname-override=ip-192-0-2-11.ec2.internal --cloud-provider=external'
    Environment='KUBELET_EXTRA_ARGS=--node-labels=eks.amazonaws.com/nodegroup=a,node.kubernetes.io/lifecycle=spot --max-pods=17'
  /etc/eks/image-credential-provider/config.json: '{"apiVersion":"kubelet.config.k8s.io/v1","kind":"CredentialProviderConfig","providers":[{"name":"ecr-credential-provider","matchImages":["*.example.test"],"defaultCacheDuration":"12h","apiVersion":"credentialprovider.kubelet.k8s.io/v1"}]}'
  /etc/eks/image-credential-provider/ecr-credential-provider: { program: x86_64 }
  /var/lib/kubelet/config.yaml:
    append: |
      systemReservedCgroup: /system
      kubeReservedCgroup: /runtime
      kubeReserved: {cpu: 70m, memory: 442Mi, ephemeral-storage: 1Gi}
      protectKernelDefaults: true
expect: { verdict: pass }
