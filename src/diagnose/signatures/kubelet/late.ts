import { faults } from '../../signature.ts';
import { FATAL, OF_OTHERS, STOPS } from './shared.ts';

/** These come after "Started kubelet". */
export const LATE = faults({ ...STOPS, curedBy: ['settled'] }, [
  {
    says: ['system validation failed - wrong number of fields'],
    cause: 'mount-line-unparsable',
  },
  {
    says: ['in cached partitions map'],
    also: /Failed to start ContainerManager/,
    cause: 'root-device-unknown',
    summary: 'the kubelet cannot find the device of its root folder',
  },
  {
    says: ['Cannot set property TasksAccounting'],
    cause: 'systemd-too-old',
  },
  {
    says: ['address already in use'],
    also: /:(1025[05])\b|Failed to listen and serve.{0,80}:(\d+)/i,
    cause: 'port-in-use',
    summary: 'another process holds port %s',
  },
  {
    says: ['cannot assign requested address'],
    also: /Failed to listen and serve|listen tcp \S+:1025[05]/,
    cause: 'listen-address-not-local',
  },
  {
    says: ['invalid kernel flag'],
    cause: 'kernel-defaults-differ',
  },
  {
    says: ['open /proc/sys/', 'write /proc/sys/'],
    also: /ContainerManager/,
    cause: 'kernel-defaults-read-only',
  },
  {
    says: [
      'could not restore state from checkpoint',
      'could not initialize checkpoint manager',
      'checkpoint is corrupted',
    ],
    also: /\b((?:pod_status_manager|allocated_pods|actuated_pods|dra_manager)_state)\b/,
    cause: 'checkpoint-corrupt',
    summary: 'the kubelet cannot load its checkpoint %s',
  },
  {
    says: [
      'could not restore state from checkpoint',
      'please drain node and remove policy state file',
      'Static policy invalid state',
      'with CPUs in state',
      'the expected machine state is different',
    ],
    cause: 'checkpoint-stale',
  },
  { says: ['mountpoint for cpu not found'], unless: /\b[IW]\d{4} /, cause: 'cgroup-v2-unsupported' },
  {
    says: [
      'Cgroup subsystem not mounted',
      'failed to find subsystem mount for required subsystem',
      'cpu and memory cgroup hierarchy not unified',
      'missing controllers',
      'some controllers missing',
      'failed to find memory cgroup',
      'failed to find cpuset cgroup',
    ],
    unless: /\b[IW]\d{4} /,
    cause: 'cgroup-controller-missing',
    summary: 'a cgroup controller that the kubelet needs is missing',
  },
  {
    says: [
      'Reserved Cgroup Limits',
      'ReservedCgroup',
      'reserved-cgroup',
      'invalid Node Allocatable configuration',
      'reserved cpus',
      'reserved-cpus',
      'the static policy requires',
      'unable to determine reserved CPU',
      'cannot reserve',
      'failed to parse quantity',
      'quantities must match',
      'the total amount',
      'should specify the memory reserved',
    ],
    also: FATAL,
    unless: /container log/,
    cause: 'reservations-invalid',
  },
  {
    says: [
      'cgroup-root',
      'failed to initialize top level QOS containers',
      'root container [kubepods]',
      'cgroup ["kubepods"]',
      'systemd cgroup manager is not available',
    ],
    also: FATAL,
    cause: 'cgroup-root-unusable',
  },
  {
    says: ['mkdir /'],
    also: /(?:failed to run Kubelet|command failed|\bF\d{4} ).*mkdir (\/\S{1,200}): (?:permission denied|not a directory|file exists|operation not permitted)/i,
    curedBy: ['kubelet'],
    cause: 'directory-blocked',
    summary: 'the kubelet cannot make the folder %s',
  },
  {
    says: ['/dev/kmsg'],
    also: FATAL,
    cause: 'kmsg-missing',
  },
  {
    says: [
      'failed to validate kubelet',
      'invalid configuration: ',
      'failed to parse container log',
      'invalid MaxFiles',
      'unsupported eviction signal',
      'grace period must be specified',
      'Cipher suite',
      'unknown tls version',
      'failed to initialize container log manager',
      'ThresholdPercent',
    ],
    also: FATAL,
    unless: OF_OTHERS,
    curedBy: ['kubelet'],
    cause: 'kubelet-setting-invalid',
  },
]);
