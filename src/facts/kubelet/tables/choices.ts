import { type Lifetime, table } from './releases.ts';

export const CIPHER_SUITES = table<Lifetime>({
  TLS_AES_128_GCM_SHA256: { since: 19 },
  TLS_AES_256_GCM_SHA384: { since: 19 },
  TLS_CHACHA20_POLY1305_SHA256: { since: 19 },
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA: {},
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256: {},
  TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256: {},
  TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA: {},
  TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384: {},
  TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305: {},
  TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256: { since: 19 },
  TLS_ECDHE_ECDSA_WITH_RC4_128_SHA: {},
  TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256: {},
  TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256: {},
  TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384: {},
  TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305: {},
  TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256: { since: 19 },
  TLS_ECDHE_RSA_WITH_RC4_128_SHA: {},
  TLS_RSA_WITH_3DES_EDE_CBC_SHA: {},
  TLS_RSA_WITH_AES_128_CBC_SHA: {},
  TLS_RSA_WITH_AES_128_CBC_SHA256: {},
  TLS_RSA_WITH_AES_128_GCM_SHA256: {},
  TLS_RSA_WITH_AES_256_CBC_SHA: {},
  TLS_RSA_WITH_AES_256_GCM_SHA384: {},
  TLS_RSA_WITH_RC4_128_SHA: {},
});

/** The providers that were built into the kubelet. */
export const CLOUD_PROVIDERS = table<Lifetime>({
  aws: { removed: 27 },
  azure: { removed: 30 },
  cloudstack: { removed: 16 },
  gce: { removed: 31 },
  openstack: { removed: 26 },
  ovirt: { removed: 16 },
  photon: { removed: 16 },
  vsphere: { removed: 30 },
});

export const ENFORCEMENTS = table<Lifetime>({
  none: {},
  pods: {},
  'kube-reserved': {},
  'system-reserved': {},
  'kube-reserved-compressible': { since: 32 },
  'system-reserved-compressible': { since: 32 },
});

export const EVICTION_SIGNALS = table<Lifetime>({
  'allocatableMemory.available': {},
  'containerfs.available': { since: 29 },
  'containerfs.inodesFree': { since: 29 },
  'imagefs.available': {},
  'imagefs.inodesFree': {},
  'memory.available': {},
  'nodefs.available': {},
  'nodefs.inodesFree': {},
  'pid.available': {},
});

/** An option needs its manager's alpha gate until `beta`, and its beta gate until `stable`. */
export interface PolicyOption extends Lifetime {
  beta?: number;
  stable?: number;
}

export const CPU_POLICY_OPTIONS = table<PolicyOption>({
  'full-pcpus-only': { since: 22, beta: 23, stable: 33 },
  'distribute-cpus-across-numa': { since: 23, beta: 33 },
  'align-by-socket': { since: 25 },
  'distribute-cpus-across-cores': { since: 31 },
  'prefer-align-cpus-by-uncorecache': { since: 31, beta: 34, stable: 36 },
  'strict-cpu-reservation': { since: 32, beta: 33, stable: 35 },
});

export const TOPOLOGY_POLICY_OPTIONS = table<PolicyOption>({
  'prefer-closest-numa-nodes': { since: 26, beta: 28, stable: 32 },
  'max-allowable-numa-nodes': { since: 31, beta: 31, stable: 35 },
});

/** The labels under kubernetes.io and k8s.io that a kubelet may give its own node. */
export const OWN_LABEL_NAMESPACES = ['kubelet.kubernetes.io', 'node.kubernetes.io'];
export const OWN_LABELS = table<Lifetime>({
  'kubernetes.io/arch': {},
  'kubernetes.io/hostname': {},
  'kubernetes.io/os': {},
  'beta.kubernetes.io/arch': {},
  'beta.kubernetes.io/instance-type': {},
  'beta.kubernetes.io/os': {},
  'failure-domain.beta.kubernetes.io/region': {},
  'failure-domain.beta.kubernetes.io/zone': {},
  'topology.kubernetes.io/region': { since: 17 },
  'topology.kubernetes.io/zone': { since: 17 },
  'failure-domain.kubernetes.io/region': { removed: 17 },
  'failure-domain.kubernetes.io/zone': { removed: 17 },
  'kubernetes.io/instance-type': { removed: 17 },
});

/** What OpenShift's patched kubelet accepts as well. */
export const OPENSHIFT_ROLES = ['arbiter', 'control-plane', 'etcd', 'master', 'worker'];
export const OPENSHIFT_FLAGS = ['max-housekeeping-interval'];

/** What took the place of removed flags. */
export const SUCCESSORS: readonly [RegExp, string][] = [
  [/^(?:network-plugin|cni-)/, "The runtime now loads the CNI plugins, from the folders in the runtime's own config."],
  [/^(?:docker|image-pull-progress)/, 'Docker now needs cri-dockerd, which has such options of its own.'],
  [/^container-runtime$/, '--container-runtime-endpoint alone now selects the runtime.'],
  [/^pod-infra-container-image$/, "The runtime's own config names the pause image."],
  [
    /logtostderr|^(?:log-(?:dir|file|backtrace)|skip-|stderrthreshold)/,
    'The kubelet now always logs to standard error.',
  ],
  [/^cloud-config$/, "The cloud's controller manager reads that file now."],
  [/^register-schedulable$/, 'Use registerWithTaints in the config file.'],
  [/^experimental-bootstrap-kubeconfig$/, 'It is now called --bootstrap-kubeconfig.'],
];
