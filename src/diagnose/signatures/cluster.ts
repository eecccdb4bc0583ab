import { faults } from '../signature.ts';

const CLUSTER = { layer: 'cluster', effect: 'cluster', curedBy: ['api'], recurs: true } as const;
const EARLIER = ['os', 'host', 'runtime', 'kubeadm', 'kubelet', 'pods', 'bootstrap'] as const;
/** The kubelet's requests to the API server. */
const REQUEST = String.raw`(?:register node|lease|reflector\.go|Failed to (?:list|watch)|node status|certificate signing request|signed certificate|CSINode|write event|contact API server|lookup api-int\.|https://\S{1,200}/apis?/)`;
/** Agents on the host, such as log shippers, use the same client and log the same errors. The rest may wrap a kubelet. */
const NO_STRANGER = String.raw`(?!.{0,100}? (?![\w.-]{0,60}(?:kube|k3s|rke2|k0s|shift|origin|docker|podman|rkt|env|sh\[))[a-z][\w.-]{1,60}\[\d+\]: [IWEF]\d{4} )`;
/** The scheduler and the controller manager do so too, in their pods' logs. */
const NO_POD = String.raw`(?!\S+ std(?:err|out) [FP] )`;
const during = (pattern: string): RegExp => new RegExp(`^${NO_STRANGER}${NO_POD}(?=.*?${REQUEST}).*?${pattern}`, 'i');

const ACCESS = faults(CLUSTER, [
  {
    says: [
      'proxyconnect tcp',
      'Proxy Authentication Required',
      '": Forbidden',
      '": Service Unavailable',
      '": Bad Gateway',
    ],
    also: during(''),
    cause: 'api-behind-proxy',
  },
  {
    says: [' on [::1]:53', ' on 127.0.0.1:53'],
    also: during(String.raw`lookup (\S+) on (?:\[::1\]|127\.0\.0\.1):53:.{0,80}refused`),
    cause: 'no-name-server',
    summary: 'the kubelet cannot look up %s: the host has no name server',
  },
  {
    says: ['no such host'],
    also: during(String.raw`lookup ([^\s:]+)`),
    cause: 'api-name-unknown',
    summary: 'DNS has no record of %s',
  },
  {
    says: ['dial tcp: lookup '],
    also: during(String.raw`lookup ([^\s:]+)`),
    cause: 'name-server-silent',
    summary: 'the kubelet cannot look up %s: the name server gives no answer',
  },
  {
    says: ['certificate has expired or is not yet valid'],
    also: during(' is before '),
    cause: 'clock-behind',
  },
  {
    says: ['certificate has expired or is not yet valid'],
    also: during(''),
    cause: 'api-certificate-expired',
  },
  {
    says: ['certificate signed by unknown authority'],
    also: during(''),
    cause: 'api-certificate-untrusted',
  },
  {
    says: ['x509: certificate is valid for', 'x509: cannot validate certificate'],
    also: during(''),
    cause: 'api-certificate-wrong-name',
  },
  {
    says: ['server gave HTTP response to HTTPS client', 'first record does not look like a TLS handshake'],
    also: during(''),
    unless: /image|probe/i,
    cause: 'api-not-tls',
  },
  {
    says: [
      'Current certificate is expired',
      'Client certificate has expired',
      'currently active client certificate has expired',
    ],
    cause: 'client-certificate-expired',
  },
  {
    says: [
      'is not allowed to modify node',
      'can only access node lease with the same name',
      'can only access CSINode with the same name',
    ],
    cause: 'node-name-changed',
  },
  {
    says: ['is not a known field selector', 'field label not supported', 'could not find the requested resource'],
    also: during(String.raw`failed to list \*v1\w*\.(?:Service|Node|Pod|CSIDriver|RuntimeClass)\b`),
    curedBy: [],
    failsFrom: { lines: 2 },
    cause: 'version-skew',
    summary: "the API server does not know the kubelet's requests: their versions do not fit",
  },
  {
    says: ['is not allowed to modify labels', 'is not allowed to set the following labels'],
    cause: 'node-label-forbidden',
    summary: 'the API server does not let the node give itself a label',
  },
  {
    says: ['getting credentials: '],
    also: during(''),
    cause: 'credential-plugin-fails',
  },
  {
    says: ['metadata.name: Invalid value'],
    also: /Node "|register node/,
    cause: 'node-name-invalid',
  },
  {
    says: [
      'Unauthorized',
      'the server has asked for the client to provide credentials',
      'remote error: tls: bad certificate',
      'remote error: tls: expired certificate',
    ],
    also: during(''),
    unless: /image/i,
    failsFrom: { lines: 2 },
    cause: 'credentials-refused',
  },
  {
    says: ['User "system:anonymous" cannot'],
    // Installers and load balancers poll /healthz without credentials.
    unless: /cannot get path/,
    failsFrom: { lines: 3 },
    cause: 'client-certificate-pending',
  },
  {
    says: [
      'cannot create resource "nodes"',
      'cannot create nodes',
      'cannot create resource "certificatesigningrequests"',
      'cannot create certificatesigningrequests',
    ],
    also: /User "([^"]{1,200})"/,
    failsFrom: { lines: 2 },
    cause: 'node-not-authorized',
    summary: 'the API server does not let the user %s add a node',
  },
  {
    says: [
      "not found in the host's network interfaces",
      'failed to validate nodeIP',
      "can't get ip address of node",
      'no default routes found',
    ],
    curedBy: [],
    cause: 'node-ip-not-found',
  },
]);

const OWN_SERVER = {
  also: /"StartContainer" for "(kube-apiserver|etcd)" with .{0,3000} pod="(?:kube-system|openshift-[\w-]+)\//,
  failsFrom: { lines: 2 },
} as const;

const REACH = faults({ ...CLUSTER, echoOf: EARLIER }, [
  {
    says: ['Error updating node status'],
    // In the singular it is the kubelet's cache that answers, which lags at each start.
    also: /nodes "([^"]{1,253})" not found/,
    curedBy: ['registered'],
    failsFrom: { lines: 3 },
    cause: 'node-deleted',
    summary: 'the cluster no longer has the Node %s',
  },
  {
    says: ['no serving certificate available for the kubelet'],
    warns: true,
    curedBy: [],
    cause: 'serving-certificate-pending',
  },
  {
    says: ['CrashLoopBackOff'],
    also: /container=(kube-apiserver|etcd) /,
    unless: /pod=[^\s_]+_(?!kube-system|openshift-)/,
    failsFrom: { lines: 2 },
    cause: 'control-plane-pod-crashes',
    summary: 'the static pod %s keeps crashing',
  },
  {
    says: ['with ImagePullBackOff', 'with InvalidImageName', 'with ErrImageNeverPull'],
    ...OWN_SERVER,
    cause: 'control-plane-image-missing',
    summary: 'the image of %s cannot be pulled',
  },
  {
    says: ['with RunContainerError', 'with CreateContainerConfigError'],
    ...OWN_SERVER,
    unless: /context (?:canceled|deadline exceeded)/,
    cause: 'control-plane-pod-crashes',
    summary: 'the static pod %s cannot be started',
  },
  {
    says: [
      'no route to host',
      'network is unreachable',
      'i/o timeout',
      'TLS handshake timeout',
      'Client.Timeout exceeded',
      'connection refused',
      'connection reset by peer',
      '": EOF',
    ],
    also: during(''),
    unless: /dial unix|probe|error execution phase/i,
    vague: true,
    outage: true,
    failsFrom: { lines: 3 },
    cause: 'api-unreachable',
  },
  {
    says: ['Unable to register node'],
    also: during(''),
    vague: true,
    failsFrom: { lines: 3 },
    cause: 'node-not-registered',
  },
  {
    says: ['NetworkPluginNotReady', 'NetworkReady=false', 'Unable to update cni config'],
    effect: 'pods',
    curedBy: ['network'],
    vague: true,
    failsFrom: { minutes: 10 },
    echoOf: [...EARLIER, 'cluster'],
    cause: 'cni-config-missing',
  },
]);

export const CLUSTER_FAULTS = [...ACCESS, ...REACH];
