import { faults, LAYERS } from '../signature.ts';

const STOPS = { layer: 'kubeadm', effect: 'kubelet', curedBy: ['kubelet'] } as const;
/** kubeadm retries for five minutes. With -v it says so each time, and else only at the end. */
const DISCOVERY = ["couldn't validate the identity of the API Server", '[discovery] '];

/** kubeadm's own preflight stops `init` or `join` before the kubelet gets its config. */
const PREFLIGHT = faults(STOPS, [
  {
    says: ['[ERROR FileContent--proc-sys-net-'],
    cause: 'forwarding-off',
    summary: 'kubeadm stops: forwarding or bridge filtering is off',
  },
  {
    says: ['[ERROR Port-'],
    also: /Port-(\d+)/,
    cause: 'port-in-use',
    summary: 'kubeadm stops: port %s is in use',
  },
  {
    says: ['[ERROR FileExisting-'],
    also: /FileExisting-([\w-]+)/,
    cause: 'tool-missing',
    summary: 'kubeadm stops: %s is not installed',
  },
  {
    says: ['[ERROR Mem]', '[ERROR NumCPU]'],
    cause: 'host-too-small',
    summary: 'kubeadm stops: the host has too little memory or too few CPUs',
  },
  {
    says: ['[ERROR SystemVerification]'],
    also: /cgroup/i,
    cause: 'cgroup-controller-missing',
    summary: 'kubeadm stops: the cgroups do not fit',
  },
  {
    says: ['[ERROR FileAvailable-', '[ERROR DirAvailable-'],
    cause: 'kubeadm-leftovers',
  },
  {
    says: ['[ERROR KubeletVersion]', 'this version of kubeadm only supports', 'kubelet-config-1.'],
    also: /KubeletVersion|only supports|kubelet-config-1\.\d+" (?:is forbidden|not found)/,
    cause: 'version-skew',
    summary: "kubeadm stops: its version, the kubelet's and the cluster's do not fit",
  },
  {
    says: ['[ERROR ImagePull]'],
    withImageError: true,
    cause: 'system-image-pull-fails',
    summary: 'kubeadm cannot pull an image',
  },
]);

const JOIN = faults({ ...STOPS, effect: 'cluster', curedBy: ['discovered', 'kubelet'] }, [
  {
    says: [
      'could not find a JWS signature',
      'is invalid for this cluster or it has expired',
      'failed to verify JWS signature',
    ],
    cause: 'join-token-invalid',
  },
  {
    says: ['none of the public keys', 'cluster CA found in cluster-info ConfigMap is invalid'],
    cause: 'join-ca-hash-wrong',
  },
  {
    says: DISCOVERY,
    also: /x509: (?:certificate is (?:not )?valid for|cannot validate)/,
    cause: 'api-certificate-wrong-name',
    summary: "the API server's certificate does not carry the name in the join command",
  },
  { says: DISCOVERY, also: /not yet valid.{0,80} is before /, cause: 'clock-behind' },
  { says: DISCOVERY, also: /certificate has expired/, cause: 'api-certificate-expired' },
  {
    says: DISCOVERY,
    also: /lookup ([^\s:]+).{0,80}no such host/,
    cause: 'api-name-unknown',
    summary: 'DNS has no record of %s',
  },
  { says: DISCOVERY, also: /lookup [^\s:]+/, cause: 'name-server-silent' },
  {
    says: DISCOVERY,
    also: /proxyconnect|": (?:Forbidden|Service Unavailable|Bad Gateway)/,
    cause: 'api-behind-proxy',
    summary: "kubeadm's requests to the API server go to a proxy, and fail there",
  },
  {
    says: DISCOVERY,
    also: /dial tcp|deadline exceeded|Timeout exceeded|handshake timeout|": EOF|connection reset|rate limiter/,
    cause: 'api-unreachable',
    summary: 'kubeadm cannot reach the API server',
  },
  { says: ['already exists in the cluster'], also: /Node with name/, curedBy: ['kubelet'], cause: 'node-name-taken' },
]);

export const KUBEADM_FAULTS = [...PREFLIGHT, ...JOIN];

/** Any other fault of the log comes first, since kubeadm mostly says only that it waited in vain. */
export const KUBEADM_GIVES_UP = [
  ...faults({ ...STOPS, vague: true, echoOf: ['os', 'host', 'runtime'] }, [
    {
      says: ['[ERROR '],
      also: /\[ERROR (CRI|[A-Z][a-z][\w.-]{1,80})\]: /,
      cause: 'kubeadm-preflight-fails',
      summary: 'kubeadm stops at its check %s',
    },
  ]),
  ...faults({ layer: 'cluster', effect: 'cluster', curedBy: ['registered'], vague: true, echoOf: LAYERS }, [
    {
      says: ['error execution phase'],
      also: /error execution phase ([\w/-]+)/,
      cause: 'kubeadm-fails',
      summary: 'kubeadm fails in its phase %s',
    },
  ]),
];
