title: The kubeconfig logs in through a program that is gone.
base: cluster/variant-node-as-eks-leaves-it
files:
  /usr/bin/aws-iam-authenticator: null
expect: { verdict: fail, check: credentials, names: [ /usr/bin/aws-iam-authenticator ] }
