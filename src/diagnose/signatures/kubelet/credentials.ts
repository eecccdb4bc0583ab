import { faults } from '../../signature.ts';
import { STOPS } from './shared.ts';

export const CREDENTIALS = faults(STOPS, [
  {
    says: ['bootstrap client certificate is expired', 'bootstrap client certificate in'],
    also: /is expired/,
    check: 'credentials',
    summary: "the kubelet's client certificate has expired",
    fix: 'Give the node a new kubeconfig (on a control plane node: kubeadm kubeconfig user --org system:nodes --client-name system:node:NAME), or a bootstrap token by joining it again. Check the clock first.',
  },
  {
    says: ['unable to load client CA file', 'error reading client CA', 'unable to load client CA'],
    check: 'credentials',
    summary: 'the kubelet cannot load its client CA file',
    fix: 'Copy the CA that clientCAFile names, often /etc/kubernetes/pki/ca.crt, from a control plane node.',
  },
  {
    says: [
      'unable to load bootstrap kubeconfig',
      'invalid kubeconfig',
      'error loading config file',
      'No valid client certificate is found',
      'unable to read client-',
      'unable to read certificate-authority',
      'failed to initialize client certificate',
      'could not convert data from',
    ],
    unless: /\b[IW]\d{4} |kubectl|bootkube|approve-csr/,
    check: 'credentials',
    summary: 'the kubelet has no usable kubeconfig',
    fix: 'Restore the kubeconfig, and the certificate and key that it names, or join the node again.',
  },
  {
    says: ['no client provided, cannot use webhook'],
    check: 'credentials',
    summary: 'webhook authentication or authorization needs a kubeconfig',
    fix: 'Give the kubelet --kubeconfig. A standalone kubelet needs the webhook off and authorization.mode: AlwaysAllow.',
  },
  {
    says: [
      'private key does not match public key',
      'failed to find any PEM data',
      '.crt: ',
      '.key: ',
      '.pem: ',
      'failed to initialize certificate manager',
      'failed to initialize file based certificate',
    ],
    also: /failed to run Kubelet|command failed|Failed to listen and serve|\bF\d{4} /i,
    curedBy: ['settled'],
    check: 'credentials',
    summary: "the kubelet's serving certificate or key is missing or unusable",
    fix: 'Restore the pair that tlsCertFile and tlsPrivateKeyFile name. For a self-signed pair, delete both kubelet.crt and kubelet.key in /var/lib/kubelet/pki.',
  },
]);
