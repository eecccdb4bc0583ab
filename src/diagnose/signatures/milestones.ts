import type { Milestone } from '../signature.ts';

const IMAGE = ['image'] as const;
const RUNTIME = [...IMAGE, 'runtime'] as const;
const KUBELET = [...RUNTIME, 'cri', 'program', 'kubelet'] as const;
const SETTLED = [...KUBELET, 'settled'] as const;
const REGISTERED = [...SETTLED, 'ignition', 'api', 'registered'] as const;

/** From the furthest to the earliest. The first that a log has reached sums it up. */
const ROWS: readonly Omit<Milestone, 'kind'>[] = [
  {
    says: [
      'bootkube.service complete',
      'Sending bootstrap-finished event',
      'It is now safe to remove the bootstrap resources',
      'Finished bootkube.service',
    ],
    shows: [...REGISTERED, 'pods', 'network', 'bootkube'],
    summary: 'the bootstrap is complete',
    next: 'Take the bootstrap host out of the load balancer, then run openshift-install wait-for install-complete.',
  },
  {
    says: [
      'Starting temporary bootstrap control plane',
      'error while checking pod status',
      'Tearing down temporary bootstrap control plane',
      'as it already exists',
      'Pod Status:openshift-',
      'bootkube.service is at stage cb-bootstrap',
      'bootkube.service failed at stage cb-bootstrap',
      'Created "',
    ],
    also: /bootstrap|bootkube|pod status|(?:Skipped|Created) "\S+\.ya?ml"/i,
    // bootkube says most of this with a dead kubelet too.
    shows: ['bootkube'],
    summary: 'the bootstrap is healthy, waiting for masters',
    next: 'Boot the masters. If they are on, read their consoles: they must resolve api-int and reach it on port 22623. Until they come, bootkube times out and restarts about every 20 minutes.',
  },
  {
    says: ['event="NodeReady"', 'Recording NodeReady event', 'just became ready', 'status is now: NodeReady'],
    shows: [...REGISTERED, 'network'],
    summary: 'the node became ready',
  },
  {
    says: ['Successfully registered node', 'was previously registered'],
    shows: REGISTERED,
    summary: 'the kubelet started and registered its node',
  },
  {
    says: ['control-plane has initialized successfully', 'This node has joined the cluster'],
    shows: REGISTERED,
    summary: 'kubeadm finished',
  },
  // The kubelet measures this only once the API server has taken the pod's status.
  { says: ['Observed pod startup duration'], shows: [...SETTLED, 'pods', 'api'], summary: 'pods start' },
  {
    says: ['returns sandbox id', 'Ran pod sandbox', 'ContainerStarted'],
    also: /kube-apiserver-/,
    shows: [...SETTLED, 'pods', 'plane'],
    summary: 'pods start',
  },
  {
    says: [
      '"Type":"ContainerStarted"',
      'Type:ContainerStarted',
      'Type:"ContainerStarted"',
      'returns sandbox id',
      'Ran pod sandbox',
      'msg="Started container',
    ],
    shows: [...SETTLED, 'pods'],
    summary: 'pods start',
  },
  {
    says: ['Starting Kubelet Plugin Manager', 'eviction manager: starting control loop'],
    shows: SETTLED,
    summary: 'the kubelet started',
  },
  {
    says: ['] "Started kubelet"', '] Started kubelet', '"msg":"Started kubelet"', 'Starting kubelet main sync loop'],
    shows: KUBELET,
    summary: 'the kubelet started',
  },
  {
    says: ['Serving securely on', 'ready to serve client requests'],
    shows: ['serving'],
    summary: 'the program of the control plane serves',
  },
  {
    says: ['[preflight] Reading configuration from', 'Cluster info signature and contents are valid'],
    shows: ['discovered'],
  },
  {
    says: [
      'Finished ovs-configuration',
      'Finished Configures OVS',
      'Started Configures OVS',
      'Finished nodeip-configuration',
      'Finished Writes IP address',
    ],
    shows: ['host-network'],
  },
  // OKD's unit is of Type=notify. Others with this description say it before every crash.
  {
    says: ['Started Kubernetes Kubelet.', 'Started kubelet.service - Kubernetes Kubelet.'],
    shows: [...IMAGE, 'program'],
  },
  {
    says: [
      'msg="Start streaming server',
      'msg="Start recovering state',
      'Started Container Runtime Interface for OCI',
      'Started crio.service',
      'Started CRI-O daemon',
    ],
    shows: [...RUNTIME, 'cri'],
  },
  {
    says: [
      'containerd successfully booted',
      'Daemon has completed initialization',
      'API listen on',
      'Started Docker Application',
      'Started docker.service',
    ],
    // Fedora CoreOS has both before its pivot.
    shows: ['runtime', 'runtime-start'],
  },
  {
    says: [
      '"SyncLoop ADD" source="api"',
      '"SyncLoop UPDATE" source="api"',
      'SyncLoop (ADD, "api")',
      'SyncLoop (UPDATE, "api")',
    ],
    shows: ['api'],
  },
  { says: ['Successfully resolved API_INT_URL'], shows: ['api'] },
  { says: ['able to reduce', 'NodeHasNoDiskPressure'], also: /pressure/i, shows: ['space'] },
  {
    says: [
      'containerRuntime="containerd"',
      'containerRuntime="cri-o"',
      'runtime containerd initialized',
      'runtime cri-o initialized',
    ],
    shows: ['no-docker'],
  },
  { says: ['NetworkReady=true', 'Found CNI network'], shows: ['network'] },
  {
    says: [
      'Finished Download the OpenShift Release',
      'Started Download the OpenShift Release',
      'Finished release-image',
      'Finished Pivot bootstrap',
      'Finished node-image-',
      'Finished Node Image',
      'Node image overlay complete',
      'Finished Machine Config Daemon',
      'Started Machine Config Daemon',
      'Finished machine-config-daemon',
      'Started Bootstrap a Kubernetes cluster',
      'Started bootkube.service',
    ],
    shows: IMAGE,
    summary: "the release's image arrived",
  },
  {
    says: ['txn Rebase', 'Staging deployment', 'Rebasing to', 'Checking out node image content'],
    shows: ['pivoting', 'pulled'],
  },
  {
    says: [
      'Starting Pivot bootstrap',
      'Starting release-image-pivot',
      'Starting Node Image Pull',
      'Starting node-image-pull',
      'release-image-pivot.service is at stage',
      'bootstrap-pivot.sh[',
    ],
    shows: ['pivoting'],
  },
  {
    says: ['GET result: OK', 'Ignition finished successfully', 'fetch: fetch passed'],
    shows: ['ignition'],
    summary: 'Ignition fetched its config',
  },
];

export const MILESTONES: readonly Milestone[] = ROWS.map((row) => ({ kind: 'milestone', ...row }));
