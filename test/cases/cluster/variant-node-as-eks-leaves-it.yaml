title: An EKS node on Amazon Linux 2.
base: kubeadm-containerd-1.7
files:
  /usr/lib/systemd/system/kubelet.service: null
  /usr/lib/systemd/system/kubelet.service.d: null
  /usr/bin/kubeadm: null
  /var/lib/kubelet/kubeadm-flags.env: null
  /etc/default/kubelet: null
  /etc/kubernetes/kubelet.conf: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    After=containerd.service sandbox-image.service
    Requires=containerd.service sandbox-image.service
    [Service]
    Slice=runtime.slice
    ExecStartPre=/sbin/iptables -P FORWARD ACCEPT -w 5
    ExecStart=/usr/bin/kubelet \
     --config /etc/kubernetes/kubelet/kubelet-config.json \
     --kubeconfig /var/lib/kubelet/kubeconfig \
     --container-runtime-endpoint unix:///run/containerd/containerd.sock \
     --image-credential-provider-config /etc/eks/image-credential-provider/config.json \
     --image-credential-provider-bin-dir /etc/eks/image-credential-provider \
     $KUBELET_ARGS \
     $KUBELET_EXTRA_ARGS
    Restart=on-failure
    RestartForceExitStatus=SIGPIPE
    KillMode=process

    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/kubelet.service: { link: /etc/systemd/system/kubelet.service }
  /etc/eks/image-credential-provider/config.json: |
    {
     "apiVersion": "kubelet.config.k8s.io/v1",
     "kind": "CredentialProviderConfig",
     "providers": [
      {
       "name": "ecr-credential-provider",
       "matchImages": [
        "*.dkr.ecr.*.amazonaws.com"
       ],
       "defaultCacheDuration": "12h",
       "apiVersion": "credentialprovider.kubelet.k8s.io/v1"
      }
     ]
    }
  /etc/eks/image-credential-provider/ecr-credential-provider: { program: x86_64 }
  /etc/systemd/system/kubelet.service.d/10-kubelet-args.conf: |
    [Service]
    Environment='KUBELET_ARGS=--node-ip=192.0.2.11 --pod-infra-container-image=registry.example.test/eks/pause:3.5 --v=2 --hostname-override=ip-192-0-2-11.ec2.internal --cloud-provider=external'
  /etc/systemd/system/kubelet.service.d/30-kubelet-extra-args.conf: |
    [Service]
    Environment='KUBELET_EXTRA_ARGS=--node-labels=eks.amazonaws.com/nodegroup-image=ami-0a,eks.amazonaws.com/capacityType=ON_DEMAND,node.kubernetes.io/lifecycle=normal --register-with-taints= --max-pods=17'
  /etc/systemd/system/sandbox-image.service: |
    [Unit]
    After=containerd.service
    Requires=containerd.service
    [Service]
    Type=oneshot
    ExecStart=/etc/eks/containerd/pull-sandbox-image.sh
  /etc/eks/containerd/pull-sandbox-image.sh:
    mode: "0755"
    text: |
      #!/usr/bin/env bash
      crictl pull "$1"
  /etc/systemd/system/runtime.slice: |
    [Unit]
    Before=slices.target
  /etc/kubernetes/kubelet/kubelet-config.json: |
    {
     "kind": "KubeletConfiguration",
     "apiVersion": "kubelet.config.k8s.io/v1beta1",
     "address": "0.0.0.0",
     "authentication": {
      "anonymous": {
       "enabled": false
      },
      "webhook": {
       "cacheTTL": "2m0s",
       "enabled": true
      },
      "x509": {
       "clientCAFile": "/etc/kubernetes/pki/ca.crt"
      }
     },
     "authorization": {
      "mode": "Webhook"
     },
     "hairpinMode": "hairpin-veth",
     "readOnlyPort": 0,
     "cgroupDriver": "systemd",
     "cgroupRoot": "/",
     "featureGates": {
      "RotateKubeletServerCertificate": true
     },
     "protectKernelDefaults": true,
     "serializeImagePulls": false,
     "serverTLSBootstrap": true,
     "tlsCipherSuites": [
      "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
      "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
      "TLS_RSA_WITH_AES_256_GCM_SHA384"
     ],
     "clusterDNS": [
      "10.100.0.10"
     ],
     "evictionHard": {
      "memory.available": "100Mi",
      "nodefs.available": "10%",
      "nodefs.inodesFree": "5%"
     },
     "kubeReserved": {
      "cpu": "70m",
      "ephemeral-storage": "1Gi",
      "memory": "574Mi"
     },
     "systemReservedCgroup": "/system",
     "kubeReservedCgroup": "/runtime",
     "providerID": "aws:///us-west-2a/i-0abc"
    }
  /var/lib/kubelet/kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
    - name: c
      cluster:
        certificate-authority: /etc/kubernetes/pki/ca.crt
        server: https://ABC.gr7.eks.example.test
    contexts:
    - name: k
      context: { cluster: c, user: k }
    current-context: k
    users:
    - name: k
      user:
        exec:
          apiVersion: client.authentication.k8s.io/v1beta1
          command: /usr/bin/aws-iam-authenticator
          args: [token, -i, demo]
  /usr/bin/aws-iam-authenticator: { program: x86_64 }
  /var/lib/kubelet/pki: null
  /etc/containerd/config.toml:
    replace:
      - - |
          version = 2
        - |
          version = 2
          imports = ["/etc/containerd/config.d/*.toml"]
expect: { verdict: pass }
