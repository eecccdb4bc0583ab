import type { VersionRange } from '../../../model/version.ts';
import { table } from './releases.ts';

export const CIPHER_SUITES = table<VersionRange>({
  TLS_AES_128_GCM_SHA256: { since: '1.19' },
  TLS_AES_256_GCM_SHA384: { since: '1.19' },
  TLS_CHACHA20_POLY1305_SHA256: { since: '1.19' },
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA: {},
  TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256: {},
  TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256: {},
  TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA: {},
  TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384: {},
  TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305: {},
  TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256: { since: '1.19' },
  TLS_ECDHE_ECDSA_WITH_RC4_128_SHA: {},
  TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256: {},
  TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256: {},
  TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA: {},
  TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384: {},
  TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305: {},
  TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256: { since: '1.19' },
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
export const CLOUD_PROVIDERS = table<VersionRange>({
  aws: { before: '1.27' },
  azure: { before: '1.30' },
  cloudstack: { before: '1.16' },
  gce: { before: '1.31' },
  openstack: { before: '1.26' },
  ovirt: { before: '1.16' },
  photon: { before: '1.16' },
  vsphere: { before: '1.30' },
});

export const ENFORCEMENTS = table<VersionRange>({
  none: {},
  pods: {},
  'kube-reserved': {},
  'system-reserved': {},
  'kube-reserved-compressible': { since: '1.32' },
  'system-reserved-compressible': { since: '1.32' },
});

export const EVICTION_SIGNALS = table<VersionRange>({
  'allocatableMemory.available': {},
  'containerfs.available': { since: '1.29' },
  'containerfs.inodesFree': { since: '1.29' },
  'imagefs.available': {},
  'imagefs.inodesFree': {},
  'memory.available': {},
  'nodefs.available': {},
  'nodefs.inodesFree': {},
  'pid.available': {},
});

/** An option needs its manager's alpha gate until `beta`, and its beta gate until `stable`. */
export interface PolicyOption extends VersionRange {
  beta?: string;
  stable?: string;
}

export const CPU_POLICY_OPTIONS = table<PolicyOption>({
  'full-pcpus-only': { since: '1.22', beta: '1.23', stable: '1.33' },
  'distribute-cpus-across-numa': { since: '1.23', beta: '1.33' },
  'align-by-socket': { since: '1.25' },
  'distribute-cpus-across-cores': { since: '1.31' },
  'prefer-align-cpus-by-uncorecache': { since: '1.32', beta: '1.34', stable: '1.36' },
  'strict-cpu-reservation': { since: '1.32', beta: '1.33', stable: '1.35' },
});

export const TOPOLOGY_POLICY_OPTIONS = table<PolicyOption>({
  'prefer-closest-numa-nodes': { since: '1.26', beta: '1.28', stable: '1.32' },
  'max-allowable-numa-nodes': { since: '1.31', beta: '1.31', stable: '1.35' },
});

/** The labels under kubernetes.io and k8s.io that a kubelet may give its own node. */
export const OWN_LABEL_NAMESPACES = ['kubelet.kubernetes.io', 'node.kubernetes.io'];
export const OWN_LABELS = table<VersionRange>({
  'kubernetes.io/arch': {},
  'kubernetes.io/hostname': {},
  'kubernetes.io/os': {},
  'beta.kubernetes.io/arch': {},
  'beta.kubernetes.io/instance-type': {},
  'beta.kubernetes.io/os': {},
  'failure-domain.beta.kubernetes.io/region': {},
  'failure-domain.beta.kubernetes.io/zone': {},
  'topology.kubernetes.io/region': { since: '1.17' },
  'topology.kubernetes.io/zone': { since: '1.17' },
  'failure-domain.kubernetes.io/region': { before: '1.17' },
  'failure-domain.kubernetes.io/zone': { before: '1.17' },
  'kubernetes.io/instance-type': { before: '1.17' },
});

/** What OpenShift's patched kubelet accepts as well. */
export const OPENSHIFT_ROLES = ['arbiter', 'control-plane', 'etcd', 'master', 'worker'];
export const OPENSHIFT_FLAGS = ['max-housekeeping-interval'];

/** Gates that upstream locks, and that OpenShift's kubelet still takes with either value. */
export const OPENSHIFT_UNLOCKED_GATES = ['RetroactiveDefaultStorageClass'];
