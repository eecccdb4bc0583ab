import { faults } from '../signature.ts';

const PODS = { layer: 'pods', effect: 'pods', curedBy: ['pods'], recurs: true } as const;
const SANDBOX = ['RunPodSandbox', 'CreatePodSandbox', 'Failed to create sandbox', 'Failed to create pod sandbox'];
const PULL = ['PullImage', 'ErrImagePull', 'Failed to pull image', 'pulling image'];
const OCI = 'runc|crun|runsc|nvidia-container-runtime|kata-runtime|docker-runc';
const SYSTEM_IMAGE =
  /openshift-release-dev|okd-content|scos-content|(?<!bitnami|legacy)\/(?:kube-(?:apiserver|proxy|scheduler|controller-manager)|pause|etcd|coredns)(?:-a[mr]\w{1,3})?[:@]/;

const RUNTIME = faults(PODS, [
  {
    says: ['executable file not found in'],
    also: new RegExp(`exec: "(${OCI})"`),
    cause: 'oci-runtime-not-on-path',
    summary: "%s is not on the runtime's PATH",
  },
  {
    says: ['binary not installed', 'failed to resolve runtime path'],
    cause: 'shim-not-on-path',
  },
  {
    says: ['fork/exec', 'error while loading shared libraries', 'symbol lookup error', 'no such file or directory'],
    also: new RegExp(
      String.raw`(?:fork/exec \S{0,200}?|stat \S{0,200}?bin/|[ /])\b(${OCI}|containerd-shim[\w-]*|conmon): (?:no such file|permission denied|exec format|error while loading|symbol lookup)`,
    ),
    unless: /\bopen \S+runc: /,
    cause: 'program-cannot-run',
    summary: '%s is missing or cannot run',
  },
  {
    says: ['did not terminate successfully: exit status 127'],
    cause: 'library-missing',
    summary: 'the OCI runtime needs a library that this host lacks',
  },
  {
    says: [
      'expected cgroupsPath to be of format',
      'did not receive slice as parent',
      'cgroupfs manager received systemd slice',
      'cgroup-parent for systemd cgroup should be a valid slice',
      'configured with cgroupfs cgroup manager, but received systemd slice',
      'invalid slice name',
    ],
    cause: 'cgroup-driver-mismatch',
  },
  {
    says: ["runc doesn't work on cgroups v2"],
    cause: 'runtime-lacks-cgroup-v2',
    summary: 'runc is too old for cgroup v2',
  },
  {
    says: ['unknown version specified'],
    also: /OCI runtime|container create|crun/,
    cause: 'oci-runtime-too-old',
  },
  {
    says: ['container.Runtime.Name must be set', 'invalid runtime name'],
    cause: 'runtime-type-missing',
  },
  {
    says: ['no runtime for "runc"', 'no runtime for ""'],
    cause: 'default-runtime-undefined',
    summary: "containerd's config does not define its usual runtime",
  },
  {
    says: ['no runtime for "', 'failed to find runtime handler'],
    // Only the pods of that RuntimeClass are hit.
    warns: true,
    cause: 'runtime-handler-unknown',
  },
  {
    says: ['Could not open resolv conf file', 'resolv.conf: no such file'],
    also: /resolv conf file|sandbox/i,
    cause: 'resolv-conf-missing',
  },
  {
    says: ['failed to generate sandbox hosts file'],
    also: /open \/etc\/hosts: no such file/,
    cause: 'hosts-file-missing',
  },
  {
    says: ['apparmor_parser', 'apparmor failed to apply profile', 'AppArmor enabled on system but'],
    also: /not found|no such file|failed|could not be loaded/i,
    unless: /audit/,
    cause: 'apparmor-parser-missing',
  },
  {
    says: [...SANDBOX, 'failed to mount', 'error creating overlay mount'],
    also: /overlay.{0,2000}(?:invalid argument|no such device)|failed to mount rootfs component.{0,2000}invalid argument/,
    cause: 'overlay-unusable',
    summary: "the runtime cannot mount an image's layers",
  },
  {
    says: ['layer not known', 'failed to stat parent', 'error readlink', 'failed to get reader from content store'],
    also: /sandbox|creat/i,
    cause: 'image-store-damaged',
  },
  {
    says: [
      'cpu.weight: no such file',
      'cpu.max: no such file',
      'memory.max: no such file',
      'cpu.cfs_period_us',
      'is not available',
    ],
    also: /(?:OCI runtime|container).{0,2000}(?:cgroup|controller `)/,
    cause: 'cgroup-controller-missing',
    summary: 'a cgroup controller that containers need is missing',
  },
  {
    says: [...SANDBOX, 'failed to get sandbox image'],
    also: /sandbox image|pulling image|pull image|initializing source|pinging (?:container|docker) registry|policy\.json/i,
    withImageError: true,
    cause: 'pause-image-pull-fails',
    next: "Or name an image that can be pulled: containerd's sandbox_image, or CRI-O's pause_image.",
  },
]);

/** containerd reads its CNI directory at each change, and so also while an add-on is writing there. */
const RELOAD = { curedBy: ['network', 'runtime-start'], failsFrom: { followedBy: 'cni-config-missing' } } as const;

const NETWORK = faults(PODS, [
  {
    says: ['fs change event'],
    also: /event\((?:(?:REMOVE|RENAME) +"[^"]*net\.d"|"[^"]*net\.d": (?:REMOVE|RENAME))/,
    ...RELOAD,
    recurs: false,
    cause: 'cni-directory-removed',
  },
  {
    says: ['fs change event'],
    also: /unexpected end of JSON input/,
    ...RELOAD,
    cause: 'cni-config-invalid',
  },
  {
    says: ['failed to find plugin "'],
    also: /failed to find plugin "([\w.-]+)"/,
    unless: /\b[IW]\d{4} |level=warn/,
    cause: 'cni-plugin-missing',
    summary: 'the CNI plugin %s is not installed',
  },
  {
    says: ['incompatible CNI versions', 'unsupported CNI result version', 'plugin does not support config version'],
    cause: 'cni-plugin-too-old',
  },
  {
    says: [
      'invalid cni config',
      'failed to load CNI config',
      'error parsing configuration',
      'Error loading CNI config',
    ],
    also: /cni/i,
    unless: /no network config found/,
    curedBy: ['network'],
    cause: 'cni-config-invalid',
  },
  {
    says: ['already has an IP address different from'],
    cause: 'cni-bridge-stale',
  },
  {
    says: ['no IP addresses available in range'],
    cause: 'pod-addresses-exhausted',
  },
  {
    says: ['subnet.env: no such file', '/var/lib/calico/nodename: no such file', 'cilium.sock: connect'],
    failsFrom: { lines: 2 },
    cause: 'cni-agent-down',
  },
  {
    says: ['failed to setup network for sandbox', 'failed to set up pod', 'failed to create pod network sandbox'],
    failsFrom: { lines: 2 },
    echoOf: ['host', 'runtime', 'kubelet'],
    cause: 'cni-plugin-fails',
  },
]);

const MANIFEST = {
  unless: /\.(?:swp|swx|bak)|~"/,
  cause: 'static-pod-invalid',
} as const;

const OTHERS = faults(PODS, [
  {
    says: PULL,
    also: SYSTEM_IMAGE,
    withImageError: true,
    cause: 'system-image-pull-fails',
    next: 'The kubelet tries again by itself.',
  },
  {
    says: PULL,
    withImageError: true,
    warns: true,
    cause: 'workload-image-pull-fails',
    next: 'The node itself is not affected.',
  },
  {
    says: ['[DiskPressure]', 'must evict pod(s) to reclaim', 'attempting to reclaim', 'NodeHasDiskPressure'],
    also: /Disk|ephemeral-storage|inodes|nodefs|imagefs/,
    curedBy: ['space'],
    cause: 'disk-pressure',
  },
  {
    says: ['Could not process manifest file', "Can't process manifest file"],
    curedBy: [],
    ...MANIFEST,
  },
  // Logged once, and also for a file that its writer has yet to fill.
  { says: ['Unable to process watch event'], ...MANIFEST, also: /(?<!'null')\), please check|invalid pod/ },
  {
    says: SANDBOX,
    also: /fail|error/i,
    unless: /level=info|name is reserved|failed to reserve|context canceled/,
    vague: true,
    failsFrom: { lines: 2 },
    echoOf: ['os', 'host', 'runtime', 'kubelet'],
    cause: 'sandbox-fails',
  },
  {
    says: ['PLEG is not healthy: pleg was last seen active'],
    unless: /2562047h/,
    failsFrom: { lines: 3 },
    echoOf: ['host', 'runtime', 'kubelet'],
    cause: 'runtime-hangs',
  },
  {
    says: ['Pod sandbox changed, it will be killed and re-created'],
    warns: true,
    curedBy: [],
    echoOf: ['host', 'runtime', 'kubelet', 'pods'],
    cause: 'sandboxes-restart',
  },
]);

export const POD_FAULTS = [...RUNTIME, ...NETWORK, ...OTHERS];
