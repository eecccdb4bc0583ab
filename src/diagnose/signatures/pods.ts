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
    check: 'containerd-opt-path',
    summary: "%s is not on the runtime's PATH",
    fix: "Install %s in /usr/local/sbin with mode 0755, or give its full path as BinaryName in /etc/containerd/config.toml, or set the opt plugin's path to the folder above its bin. The kubelet's PATH and /etc/environment do not count. Then restart containerd.",
  },
  {
    says: ['binary not installed', 'failed to resolve runtime path'],
    check: 'containerd-opt-path',
    summary: 'containerd does not find the shim of its runtime',
    fix: 'Install the shim that the line names beside containerd or on its PATH, or correct runtime_type in /etc/containerd/config.toml.',
  },
  {
    says: ['fork/exec', 'error while loading shared libraries', 'symbol lookup error', 'no such file or directory'],
    also: new RegExp(
      String.raw`(?:fork/exec \S{0,200}?|stat \S{0,200}?bin/|[ /])\b(${OCI}|containerd-shim[\w-]*|conmon): (?:no such file|permission denied|exec format|error while loading|symbol lookup)`,
    ),
    unless: /\bopen \S+runc: /,
    check: 'binaries',
    summary: '%s is missing or cannot run',
    fix: 'Install %s at that path, with mode 0755, for this architecture, with its libraries, and not on a noexec mount.',
  },
  {
    says: ['did not terminate successfully: exit status 127'],
    check: 'binaries',
    summary: 'the OCI runtime needs a library that this host lacks',
    fix: 'Run runc --version, and install the library that it names. Most often it is libseccomp.',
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
    check: 'cgroup-driver',
    summary: 'the kubelet and the runtime use different cgroup drivers',
    fix: 'Use systemd for both: cgroupDriver: systemd for the kubelet, and SystemdCgroup = true in runc\'s options (containerd) or cgroup_manager = "systemd" (CRI-O). Then restart both.',
  },
  {
    says: ["runc doesn't work on cgroups v2", 'unknown version specified'],
    also: /cgroups v2|OCI runtime|container create|crun/,
    check: 'runtime-version',
    summary: 'runc or crun is too old for this runtime or host',
    fix: 'Upgrade it, and see that no older copy comes first on the PATH of the runtime.',
  },
  {
    says: ['container.Runtime.Name must be set', 'invalid runtime name'],
    check: 'runtime-config',
    summary: "a runtime in containerd's config has no runtime_type",
    fix: 'Add runtime_type = "io.containerd.runc.v2" to its table in /etc/containerd/config.toml, and restart containerd.',
  },
  {
    says: ['no runtime for "runc"', 'no runtime for ""'],
    check: 'runtime-config',
    summary: "containerd's config does not define its usual runtime",
    fix: 'Add the table runtimes.runc to /etc/containerd/config.toml, with runtime_type = "io.containerd.runc.v2", and restart containerd.',
  },
  {
    says: ['no runtime for "', 'failed to find runtime handler'],
    // Only the pods of that RuntimeClass are hit.
    warns: true,
    check: 'runtime-config',
    summary: 'the runtime has no handler of the name that a pod asks for',
    fix: "Define that handler in the runtime's config, or correct the RuntimeClass.",
  },
  {
    says: ['Could not open resolv conf file', 'resolv.conf: no such file'],
    also: /resolv conf file|sandbox/i,
    check: 'resolv-conf',
    summary: "the kubelet's resolvConf does not exist",
    fix: "Set resolvConf in the kubelet's config to a file that exists, or start systemd-resolved, which writes /run/systemd/resolve/resolv.conf.",
  },
  {
    says: ['apparmor_parser', 'apparmor failed to apply profile', 'AppArmor enabled on system but'],
    also: /not found|no such file|failed|could not be loaded/i,
    unless: /audit/,
    check: 'host-tools',
    summary: 'AppArmor is on, and the runtime cannot load its profile',
    fix: 'Install the apparmor package, which has apparmor_parser, and restart the runtime.',
  },
  {
    says: [...SANDBOX, 'failed to mount', 'error creating overlay mount'],
    also: /overlay.{0,2000}(?:invalid argument|no such device)|failed to mount rootfs component.{0,2000}invalid argument/,
    check: 'runtime-config',
    summary: "the runtime cannot mount an image's layers",
    fix: "Load the overlay module, and keep the runtime's data on ext4, or XFS with ftype=1, not on another overlay or ZFS.",
  },
  {
    says: ['layer not known', 'failed to stat parent', 'error readlink', 'failed to get reader from content store'],
    also: /sandbox|creat/i,
    check: 'runtime-health',
    summary: "the runtime's image store is damaged",
    fix: 'Drain the node, remove the images (crictl rmi --all; for CRI-O, crio wipe -f), and restart the runtime.',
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
    check: 'cgroups',
    summary: 'a cgroup controller that containers need is missing',
    fix: 'Enable the controller in the kernel or delegate it, and reboot.',
  },
  {
    says: [...SANDBOX, 'failed to get sandbox image'],
    also: /sandbox image|pulling image|pull image|initializing source|pinging (?:container|docker) registry|policy\.json/i,
    withImageError: true,
    check: 'registries',
    summary: 'the pause image cannot be pulled',
    fix: "Or name an image that can be pulled: containerd's sandbox_image, or CRI-O's pause_image.",
  },
]);

const NETWORK = faults(PODS, [
  {
    says: ['failed to find plugin "'],
    also: /failed to find plugin "([\w.-]+)"/,
    unless: /\b[IW]\d{4} |level=warn/,
    check: 'cni',
    summary: 'the CNI plugin %s is not installed',
    fix: 'Install %s in the folder that the line names (the standard ones come as containernetworking-plugins), or point the runtime at the folder that has it.',
  },
  {
    says: ['incompatible CNI versions', 'unsupported CNI result version', 'plugin does not support config version'],
    check: 'cni',
    summary: 'a CNI plugin is too old for its config',
    fix: 'Upgrade the plugins, or lower cniVersion in /etc/cni/net.d.',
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
    check: 'cni',
    summary: 'a CNI config does not parse',
    fix: 'Correct or remove the file in /etc/cni/net.d that the line names.',
  },
  {
    says: ['already has an IP address different from'],
    check: 'cni',
    summary: 'the pod bridge keeps an address from an earlier network',
    fix: 'Delete the bridge (ip link delete cni0). The plugin makes it again.',
  },
  {
    says: ['no IP addresses available in range'],
    check: 'cni',
    summary: "the node's pod addresses are used up",
    fix: 'Remove the leases of pods that are gone from /var/lib/cni/networks, or give the node a larger range.',
  },
  {
    says: ['subnet.env: no such file', '/var/lib/calico/nodename: no such file', 'cilium.sock: connect'],
    failsFrom: { lines: 2 },
    check: 'cni',
    summary: "the network plugin's own pod is not running on this node",
    fix: "Read that pod's log; flannel also needs the br_netfilter module. If the plugin was removed, delete its file from /etc/cni/net.d.",
  },
  {
    says: ['failed to setup network for sandbox', 'failed to set up pod', 'failed to create pod network sandbox'],
    failsFrom: { lines: 2 },
    echoOf: ['host', 'runtime', 'kubelet'],
    check: 'cni',
    summary: 'the CNI plugin cannot give pods a network',
    fix: "Remove the cause that the line names, and read the log of the network plugin's pod.",
  },
]);

const MANIFEST = {
  unless: /\.(?:swp|swx|bak)|~"/,
  check: 'kubelet-health',
  summary: "a static pod's manifest does not parse",
  fix: 'Correct the file that the line names. The kubelet reads it again by itself.',
};

const OTHERS = faults(PODS, [
  {
    says: PULL,
    also: SYSTEM_IMAGE,
    withImageError: true,
    check: 'registries',
    summary: "an image of the cluster's own cannot be pulled",
    fix: 'The kubelet tries again by itself.',
  },
  {
    says: PULL,
    withImageError: true,
    warns: true,
    check: 'registries',
    summary: "a workload's image cannot be pulled",
    fix: 'The node itself is not affected.',
  },
  {
    says: ['[DiskPressure]', 'must evict pod(s) to reclaim', 'attempting to reclaim', 'NodeHasDiskPressure'],
    also: /Disk|ephemeral-storage|inodes|nodefs|imagefs/,
    curedBy: ['space'],
    check: 'disk',
    summary: 'the node is under disk pressure, and evicts or refuses pods',
    fix: 'Free space or inodes under /var/lib/kubelet and the image store, until more than the evictionHard thresholds is free.',
  },
  {
    says: ['Could not process manifest file', "Can't process manifest file"],
    curedBy: [],
    ...MANIFEST,
  },
  // Logged once, and also for a file that an editor has yet to fill.
  { says: ['Unable to process watch event'], ...MANIFEST },
  {
    says: SANDBOX,
    also: /fail|error/i,
    unless: /level=info|name is reserved|failed to reserve|context canceled/,
    vague: true,
    failsFrom: { lines: 2 },
    echoOf: ['os', 'host', 'runtime', 'kubelet'],
    check: 'runtime-health',
    summary: 'the runtime cannot start pods',
    fix: 'Remove the cause at the end of the line. kubelet-preflight on the node may name the file.',
  },
  {
    says: ['PLEG is not healthy: pleg was last seen active'],
    unless: /2562047h/,
    failsFrom: { lines: 3 },
    echoOf: ['host', 'runtime', 'kubelet'],
    check: 'runtime-health',
    summary: 'the runtime is too slow to list its containers',
    fix: 'Look for a hung container or mount (crictl ps, then crictl inspect each), and restart the runtime.',
  },
  {
    says: ['Pod sandbox changed, it will be killed and re-created'],
    warns: true,
    curedBy: [],
    echoOf: ['host', 'runtime', 'kubelet', 'pods'],
    check: 'cgroup-driver',
    summary: 'pods lose their sandboxes and are made again',
    fix: 'After a reboot this is normal. If it goes on, the kubelet probably uses systemd and containerd cgroupfs: set SystemdCgroup = true.',
  },
]);

export const POD_FAULTS = [...RUNTIME, ...NETWORK, ...OTHERS];
