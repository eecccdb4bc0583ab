title: An image pattern in the credential providers' config starts with an unquoted star.
base: kubeadm-containerd-1.7
files:
  /etc/default/kubelet: |
    KUBELET_EXTRA_ARGS=--image-credential-provider-config=/etc/cp.yaml --image-credential-provider-bin-dir=/opt/cp
  /opt/cp: { dir: true }
  /etc/cp.yaml: |
    apiVersion: kubelet.config.k8s.io/v1
    kind: CredentialProviderConfig
    providers:
    - name: ecr
      matchImages: [*.example.test]
expect: { verdict: fail, names: [ /etc/cp.yaml ] }
