/** In the order in which they depend on each other. */
export const COMPONENTS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'] as const;
export type Component = (typeof COMPONENTS)[number];

export function componentNamed(name: string | undefined): Component | undefined {
  return COMPONENTS.find((component) => component === name);
}

/** The flags that name a certificate, each with the flag of its key. */
export const KEY_FLAGS: ReadonlyMap<string, string> = new Map([
  ['tls-cert-file', 'tls-private-key-file'],
  ['etcd-certfile', 'etcd-keyfile'],
  ['kubelet-client-certificate', 'kubelet-client-key'],
  ['proxy-client-cert-file', 'proxy-client-key-file'],
  ['cert-file', 'key-file'],
  ['peer-cert-file', 'peer-key-file'],
  ['cluster-signing-cert-file', 'cluster-signing-key-file'],
]);

export const AUTHORITY_FLAGS = [
  'client-ca-file',
  'etcd-cafile',
  'kubelet-certificate-authority',
  'requestheader-client-ca-file',
  'root-ca-file',
  'trusted-ca-file',
  'peer-trusted-ca-file',
];

export const KUBECONFIG_FLAGS = ['kubeconfig', 'authentication-kubeconfig', 'authorization-kubeconfig'];

/** A component exits if it cannot read the file that one of these names. */
export const FILE_FLAGS = [
  ...[...KEY_FLAGS].flat(),
  ...AUTHORITY_FLAGS,
  ...KUBECONFIG_FLAGS,
  'admission-control-config-file',
  'audit-policy-file',
  'audit-webhook-config-file',
  'authentication-config',
  'authentication-token-webhook-config-file',
  'authorization-config',
  'authorization-policy-file',
  'authorization-webhook-config-file',
  'config',
  'config-file',
  'egress-selector-config-file',
  'encryption-provider-config',
  'oidc-ca-file',
  'service-account-key-file',
  'service-account-private-key-file',
  'service-account-signing-key-file',
  'token-auth-file',
  'tracing-config-file',
];

/** Each holds an address, or a list of URLs. A component exits if it cannot bind one. */
export const LISTEN_FLAGS = ['bind-address', 'listen-client-urls', 'listen-peer-urls', 'listen-metrics-urls'];

export function isKnownFlag(name: string): boolean {
  return [...FILE_FLAGS, ...LISTEN_FLAGS, 'advertise-address', 'data-dir', 'etcd-servers'].includes(name);
}
