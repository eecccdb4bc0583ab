title: A login plugin of v1 has no interactiveMode.
base: cluster/variant-node-as-eks-leaves-it
files:
  /var/lib/kubelet/kubeconfig: { replace: [ [ v1beta1, v1 ] ] }
expect: { verdict: fail, check: credentials, names: [ interactiveMode, /var/lib/kubelet/kubeconfig ] }
