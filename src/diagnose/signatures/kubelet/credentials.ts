import { faults } from '../../signature.ts';
import { STOPS, UNTIL_JOINED } from './shared.ts';

export const CREDENTIALS = faults(STOPS, [
  {
    says: ['bootstrap client certificate is expired', 'bootstrap client certificate in'],
    also: /is expired/,
    cause: 'client-certificate-expired',
  },
  {
    says: ['unable to load client CA file', 'error reading client CA', 'unable to load client CA'],
    cause: 'client-ca-unusable',
    echoOf: ['kubeadm'],
    next: UNTIL_JOINED,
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
    unless: /\b[IW]\d{4} |kubectl|bootkube|approve-csr|unable to read existing bootstrap client config/,
    cause: 'kubeconfig-unusable',
    echoOf: ['kubeadm'],
    next: UNTIL_JOINED,
  },
  {
    says: ['no client provided, cannot use webhook'],
    cause: 'webhook-needs-kubeconfig',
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
    cause: 'serving-certificate-unusable',
  },
]);
