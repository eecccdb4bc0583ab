title: An EKS node that nodeadm starts.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.31.2 }
files:
  /usr/lib/systemd/system/kubelet.service: null
  /usr/lib/systemd/system/kubelet.service.d: null
  /usr/bin/kubeadm: null
  /var/lib/kubelet/kubeadm-flags.env: null
  /etc/default/kubelet: null
  /etc/kubernetes/kubelet.conf: null
  /etc/systemd/system/kubelet.service: |
    [Unit]
    After=containerd.service
    Wants=containerd.service
    [Service]
    Slice=runtime.slice
    EnvironmentFile=/etc/eks/kubelet/environment
    ExecStartPre=/sbin/iptables -P FORWARD ACCEPT -w 5
    ExecStart=/usr/bin/kubelet $NODEADM_KUBELET_ARGS

    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/kubelet.service: null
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
  /etc/systemd/system/multi-user.target.wants/containerd.service: null
  /etc/eks/kubelet/environment: NODEADM_KUBELET_ARGS="--config=/etc/kubernetes/kubelet/config.json --config-dir=/etc/kubernetes/kubelet/config.json.d --kubeconfig=/var/lib/kubelet/kubeconfig --cloud-provider=external --node-ip=192.0.2.11 --image-credential-provider-bin-dir=/etc/eks/image-credential-provider --image-credential-provider-config=/etc/eks/image-credential-provider/config.json"
  /etc/kubernetes/kubelet/config.json: |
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
     "providerID": "aws:///us-west-2a/i-0abc",
     "containerRuntimeEndpoint": "unix:///run/containerd/containerd.sock",
     "logging": {
      "flushFrequency": 0,
      "verbosity": 2,
      "options": {
       "json": {
        "infoBufferSize": "0"
       },
       "text": {
        "infoBufferSize": "0"
       }
      }
     }
    }
  /etc/kubernetes/kubelet/config.json.d/40-nodeadm.conf: |
    {
     "apiVersion": "kubelet.config.k8s.io/v1beta1",
     "kind": "KubeletConfiguration",
     "maxPods": 58,
     "registerWithTaints": [
      {
       "key": "karpenter.sh/unregistered",
       "effect": "NoExecute"
      }
     ]
    }
  /var/lib/kubelet/kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
    - name: c
      cluster:
        certificate-authority: /etc/kubernetes/pki/ca.crt
        server: https://abc.eks.example.test
    contexts:
    - name: k
      context: { cluster: c, user: k }
    current-context: k
    users:
    - name: k
      user:
        exec:
          apiVersion: client.authentication.k8s.io/v1beta1
          command: aws
          args: [token, -i, demo]
  /usr/bin/aws:
    mode: "0755"
    text: |
      #! /usr/bin/python3 -s
      import sys
  /usr/bin/python3: { program: x86_64 }
  /usr/bin/nodeadm: { program: x86_64 }
  /var/lib/kubelet/pki: null
  /etc/cni/net.d: null
  /etc/containerd/config.toml:
    append: |
      base_runtime_spec = "/etc/containerd/base-runtime-spec.json"
      BinaryName = "/usr/sbin/runc"
  /etc/containerd/base-runtime-spec.json: '{"ociVersion":"1.1.0","linux":{},"process":{"cwd":"/"}}'
expect: { verdict: pass }
