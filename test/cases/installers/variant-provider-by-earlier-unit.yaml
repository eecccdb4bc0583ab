title: An earlier unit makes the credential provider executable.
base: kubeadm-containerd-1.7
assume: { kubelet: 1.32.3 }
files:
  /usr/bin/chmod: { program: x86_64 }
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--image-credential-provider-config=/etc/p.yaml --image-credential-provider-bin-dir=/opt/p
  /opt/p/ecr: { program: x86_64, mode: "0644" }
  /etc/p.yaml: |
    apiVersion: kubelet.config.k8s.io/v1
    kind: CredentialProviderConfig
    providers:
    - {name: ecr, apiVersion: credentialprovider.kubelet.k8s.io/v1, matchImages: [a.example], defaultCacheDuration: 1h}
  /etc/systemd/system/modes.service: |
    [Unit]
    Before=kubelet.service
    [Service]
    Type=oneshot
    RemainAfterExit=yes
    ExecStart=/usr/bin/chmod 755 /opt/p/ecr
    [Install]
    WantedBy=multi-user.target
  /etc/systemd/system/multi-user.target.wants/modes.service: { link: /etc/systemd/system/modes.service }
expect: { verdict: pass }
