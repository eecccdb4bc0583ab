title: The login plugin is asked for an API version that 1.24 removed.
base: cluster/variant-node-as-eks-leaves-it
files:
  /var/lib/kubelet/kubeconfig: { replace: [ [ v1beta1, v1alpha1 ] ] }
expect: { verdict: fail, check: credentials, names: [ v1alpha1, /var/lib/kubelet/kubeconfig ] }
