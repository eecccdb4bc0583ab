import { AWAITS_MASTERS } from '../../model/service-record.ts';
import { remarks } from '../signature.ts';

/** Harmless lines that hold the words of a fault. They are tried first. */
export const LOOK_ALIKES = remarks('harmless', [
  // The kubelet's list of flags, its help text, and deprecation notices.
  {
    says: [
      '] FLAG: --',
      'has been deprecated, ',
      'Creating Container Manager object',
      'Start cri plugin with config',
      'starting cri plugin',
    ],
  },
  { says: ['    --', ', --'], also: /(?:^|\]: ) {0,8}(?:-\w, )?--[a-z][\w.-]+(?: \S+)? {2}/ },
  // The agent's own reports, and commands that someone typed.
  { says: ['kubelet-preflight[', 'kubelet-preflight.service', '; COMMAND='], unless: /the kubelet is held/ },
  {
    says: [
      'skip loading plugin',
      'skip plugin',
      'could not use snapshotter',
      'failed to load cni during init',
      'container factory failed',
    ],
  },
  {
    says: [
      'failed to load plugin io.containerd.snapshotter',
      'Using lenient decoding',
      'RuntimeConfig from runtime service failed',
    ],
  },
  {
    says: [
      'Failed to get system container stats',
      'Flexvolume plugin directory',
      'Error initializing dynamic plugin prober',
    ],
  },
  {
    says: [
      "node-image-finish.service: Failed with result 'signal'",
      'node-image-finish.service: Main process exited, code=killed',
    ],
  },
  // CRI-O drops a spare runtime that is not installed.
  { says: ['is being ignored due to'] },
  // While the temporary control plane starts.
  {
    says: ['connection refused', '": EOF'],
    also: /bootkube|cluster-bootstrap|approve-csr|localhost:6443\/api\/v1\/pods/,
    unless: /docker:\/\/|registry/,
  },
  // A probe's output is the workload's own, and kubeadm goes on after a warning.
  { says: ['"Probe failed"', 'probe for "', 'probe failed: ', '[WARNING '] },
  // The API server or a load balancer ends a watch, and the kubelet opens another.
  { says: [' ended with: '], also: /watch of / },
  // A pod was deleted while it got its network.
  { says: ['failed (add)'], also: /pods? "[^"]{1,253}" not found|pod deleted/ },
  // One pod's sandbox fails on what that pod asks for.
  {
    says: [
      'container init was OOM-killed',
      'cannot find a network-attachment-definition',
      'cannot open hostport',
      'failed to construct FQDN from pod hostname',
      'sethostname: invalid argument',
      'is not allowed in host network namespace',
      'not allowed with host net enabled',
      'cannot load seccomp profile',
      'apparmor profile not found',
    ],
  },
  { says: ['/proc/sys/'], also: /container init.{0,200}\/proc\/sys\// },
  // A workload's own command is wrong.
  {
    says: ['starting container process caused', 'unable to start container process'],
    also: /(?:caused|process|init):? "?exec: "/,
    unless: /exec: "\/pause"|"StartContainer" for "(?:kube-apiserver|etcd)" .{0,3000} pod="kube-system\//,
  },
]);

export const RESTARTS = remarks('restart', [
  { says: ['Scheduled restart job', 'scheduling restart'], also: /kubelet|containerd|crio|docker/ },
  {
    says: [
      'Started kubelet',
      'Starting kubelet.service',
      'Starting Kubernetes Kubelet',
      'Started Kubernetes Kubelet',
      'Starting containerd',
      'Started containerd',
    ],
    unless: /\.go:\d|level=/,
  },
  { says: ['-- Boot ', '-- Reboot --', '"Kubelet version"', '] Version: v1.'] },
]);

export const HARMLESS = remarks('harmless', [
  // Every kubelet says these as it starts.
  {
    says: [
      'invalid capacity 0 on image filesystem',
      'unable to find data in memory cache',
      'Image garbage collection failed once',
      'may not have completed yet',
      'pleg has yet to be successful',
      'pleg was last seen active 2562047h',
      'checkpoint is not found',
      'no imagefs label for configured runtime',
      'Failed to get the info of the filesystem with mountpoint',
      '--cgroup-root was not specified',
      'Nameserver limits',
      'Unable to read config path',
      'Failed to set rlimit',
      'Failed to ApplyOOMScoreAdj',
      'Failed to ensure process in container with oom score',
      'OOM events will not be reported',
      'No need to create a mirror pod',
      'Failed creating a mirror pod',
      'No API server defined',
      'Kubernetes client is nil',
      'failed to sync configmap cache',
      'failed to sync secret cache',
      'no relationship found between node',
      'unable to read existing bootstrap client config',
    ],
  },
  // Pods come and go, and a workload's trouble is not the node's.
  {
    says: [
      'CrashLoopBackOff',
      'ImagePullBackOff',
      'ErrImageNeverPull',
      'InvalidImageName',
      'CreateContainerConfigError',
      'Set backoffDuration to',
      'ContainerStatus from runtime service failed',
      'DeleteContainer returned error',
      'RemoveStaleState',
      'Failed to process watch event',
      'orphaned pod',
      'failed to reserve',
      'ExecSync cmd from runtime service failed',
      'shim disconnected',
      'cleaning up dead shim',
      'an error occurred when try to find',
      'Manager.EventChan',
      'MountVolume.SetUp failed',
      'unmounted volumes=',
      'http2: stream closed',
    ],
  },
  {
    says: [
      'failed to initialize a tracing processor',
      'no network config found in',
      'Found left-over process',
      'This usually indicates unclean termination',
    ],
  },
  // The bootstrap's.
  {
    says: [
      'is deprecated in v1.',
      'refusing to serve bootstrap configuration to pool',
      'unable to get REST mapping',
      'no matches for kind',
      'is healthy: successfully committed proposal',
      'Unable to reach API_',
      'is currently unreachable',
      'bootkube.service: ',
      'Exited (0)',
      'container died',
    ],
  },
  { says: ['bootkube.sh['], also: AWAITS_MASTERS },
  { says: ['Failed to update status for pod'], also: /not found|precondition/i },
  // A manifest that its writer has yet to fill, or an editor's temporary file.
  { says: ['Unable to process watch event'], also: /is missing in 'null'|no such file/ },
  // The kubelet's cache lags behind its registration.
  { says: ['" not found'], also: /(?:node info:|from lister" err="|error getting node \S+) ?node "|owner ref/ },
  { says: ['Failed to create "'], also: /not found|could not find the requested resource/ },
]);

/** They follow from a fault, and say nothing of their own. */
export const ECHOES = remarks('echo', [
  { says: ['" not found'], also: /nodes? "/ },
  {
    says: [
      'kubelet.service: Failed with result',
      'kubelet.service entered failed state',
      'kubelet.service: Unit entered failed',
      'kubelet.service failed',
    ],
  },
  {
    says: [
      'Failed to start kube',
      'Skipping pod synchronization',
      'Error syncing pod',
      'A start job is running',
      'nodes have not yet been read',
      'Unable to update node status',
      'Node not becoming ready in time',
      'timed out waiting for the condition',
    ],
  },
]);
