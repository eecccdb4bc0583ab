import { faults } from '../../signature.ts';
import { FATAL, OF_OTHERS, STOPS } from './shared.ts';

/** The kubelet refuses its flags, its config or the host before it starts. */
export const SETTINGS = faults(STOPS, [
  {
    says: ['unknown flag: ', 'unknown shorthand flag'],
    also: /unknown (?:shorthand )?flag: (?:'.' in )?(-[\w.-]+)/,
    unless: OF_OTHERS,
    cause: 'kubelet-flag-unknown',
    summary: 'the kubelet does not know the flag %s',
  },
  {
    says: ['unrecognized feature gate', 'unrecognized key: '],
    also: /unrecognized (?:feature gate|key): (\w+)/,
    unless: /\bW\d{4} /,
    cause: 'feature-gate-unknown',
    summary: 'the kubelet does not know the feature gate %s',
  },
  {
    says: ['feature is locked to'],
    also: /feature gate (\w+)/,
    cause: 'feature-gate-locked',
    summary: 'the feature gate %s is locked',
  },
  {
    says: [
      'reserved kubernetes.io or k8s.io labels',
      "unknown 'kubernetes.io' or 'k8s.io' labels",
      'invalid node labels',
    ],
    unless: /\bW\d{4} /,
    cause: 'node-label-forbidden',
    summary: 'the kubelet may not give itself a label in --node-labels',
  },
  {
    says: ['unknown command'],
    also: /kubelet|hyperkube|command failed|\.go:\d|^Error: unknown command/i,
    cause: 'kubelet-stray-argument',
  },
  {
    says: ['failed to parse kubelet flag', 'flag needs an argument', 'bad flag syntax', 'invalid argument "'],
    also: /kubelet flag|flag needs|flag syntax|for "-[-\w, ]+" flag/,
    unless: OF_OTHERS,
    cause: 'kubelet-flag-invalid',
  },
  {
    says: ['failed to load kubelet config file', 'failed to read kubelet config file'],
    also: /open (\S+): no such file/,
    cause: 'kubelet-config-missing',
    summary: "the kubelet's config %s is missing, as is normal until the host joins",
    echoOf: ['kubeadm'],
  },
  {
    says: [
      'failed to load kubelet config file',
      'failed to merge kubelet configs',
      'failed to walk through kubelet dropin',
      'KUBELET_CONFIG_DROPIN_DIR_ALPHA',
    ],
    cause: 'kubelet-config-syntax',
  },
  {
    says: ['running with swap on'],
    unless: /\b[IW]\d{4} /,
    cause: 'swap-on',
  },
  {
    says: ['from docker cgroup', 'docker cgroup driver: "', 'misconfiguration: kubelet cgroup'],
    cause: 'cgroup-driver-mismatch',
    summary: 'the kubelet and Docker use different cgroup drivers',
  },
  {
    says: [
      'not run on a host using cgroup v1',
      'cgroup v1 support is unsupported',
      'with cgroup v1 is not supported',
      'cgroups v1 is not supported',
    ],
    also: FATAL,
    cause: 'cgroup-v1-refused',
  },
  {
    says: [
      'unsupported CRI runtime',
      '--container-runtime-endpoint',
      'container runtime endpoint address was not specified',
      'using dockershim is not supported',
    ],
    also: FATAL,
    cause: 'runtime-endpoint-invalid',
  },
  {
    says: [
      'unknown cloud provider',
      'could not init cloud provider',
      'cloud provider "',
      'built-in cloud providers are disabled',
    ],
    also: FATAL,
    cause: 'cloud-provider-unusable',
  },
  {
    says: ['bad --node-ip', 'invalid --node-ip'],
    cause: 'node-ip-invalid',
  },
  {
    says: ['empty hostname is invalid'],
    cause: 'node-name-empty',
  },
  {
    says: ['credential provider', 'plugin binary'],
    also: /Failed to register CRI auth plugins|failed to run Kubelet/i,
    cause: 'image-credential-provider-unusable',
  },
]);
