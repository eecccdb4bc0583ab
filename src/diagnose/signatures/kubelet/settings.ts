import { faults } from '../../signature.ts';
import { FATAL, OF_OTHERS, STOPS } from './shared.ts';

const FLAGS = 'the unit, its drop-ins, /var/lib/kubelet/kubeadm-flags.env or /etc/default/kubelet';

/** The kubelet refuses its flags, its config or the host before it starts. */
export const SETTINGS = faults(STOPS, [
  {
    says: ['unknown flag: ', 'unknown shorthand flag'],
    also: /unknown (?:shorthand )?flag: (?:'.' in )?(-[\w.-]+)/,
    unless: OF_OTHERS,
    check: 'kubelet-flags',
    summary: 'the kubelet does not know the flag %s',
    fix: `Remove %s from ${FLAGS}, and restart the kubelet. An upgrade may have removed the flag.`,
  },
  {
    says: ['unrecognized feature gate', 'unrecognized key: '],
    also: /unrecognized (?:feature gate|key): (\w+)/,
    unless: /\bW\d{4} /,
    check: 'feature-gates',
    summary: 'the kubelet does not know the feature gate %s',
    fix: "Remove %s from featureGates in the kubelet's config and from --feature-gates.",
  },
  {
    says: ['feature is locked to'],
    also: /feature gate (\w+)/,
    check: 'feature-gates',
    summary: 'the feature gate %s is locked',
    fix: "Remove %s from featureGates in the kubelet's config and from --feature-gates.",
  },
  {
    says: [
      'reserved kubernetes.io or k8s.io labels',
      "unknown 'kubernetes.io' or 'k8s.io' labels",
      'invalid node labels',
    ],
    unless: /\bW\d{4} /,
    check: 'node-labels',
    summary: 'the kubelet may not give itself a label in --node-labels',
    fix: 'Remove that label from --node-labels, and set it with kubectl label node.',
  },
  {
    says: ['unknown command'],
    also: /kubelet|hyperkube|command failed|\.go:\d|^Error: unknown command/i,
    check: 'kubelet-flags',
    summary: "the kubelet's command line has a word that is no flag",
    fix: `Look in ${FLAGS} for a value after a space (write --flag=false), a comment after a value, or CRLF line ends.`,
  },
  {
    says: ['failed to parse kubelet flag', 'flag needs an argument', 'bad flag syntax', 'invalid argument "'],
    also: /kubelet flag|flag needs|flag syntax|for "-[-\w, ]+" flag/,
    unless: OF_OTHERS,
    check: 'kubelet-flags',
    summary: "the kubelet cannot parse a flag's value",
    fix: `Correct the flag that the line names, in ${FLAGS}.`,
  },
  {
    says: ['failed to load kubelet config file', 'failed to read kubelet config file'],
    also: /open (\S+): no such file/,
    check: 'kubelet-config',
    summary: "the kubelet's config %s is missing",
    fix: 'On a node that has not joined, this is normal until kubeadm init or kubeadm join writes it. On one that has, restore it: touch %s, then run kubeadm upgrade node phase kubelet-config.',
  },
  {
    says: [
      'failed to load kubelet config file',
      'failed to merge kubelet configs',
      'failed to walk through kubelet dropin',
      'KUBELET_CONFIG_DROPIN_DIR_ALPHA',
    ],
    check: 'kubelet-config',
    summary: "the kubelet's config does not load",
    fix: 'Correct the file at the place that the line names. It needs valid YAML without tabs, apiVersion and kind, and values of the right type.',
  },
  {
    says: ['running with swap on'],
    unless: /\b[IW]\d{4} /,
    check: 'swap',
    summary: 'swap is on, and the kubelet is set to refuse it',
    fix: "Run swapoff -a and take swap out of /etc/fstab (or turn off zram), or set failSwapOn: false in the kubelet's config.",
  },
  {
    says: ['is different from docker cgroup driver'],
    check: 'cgroup-driver',
    summary: 'the kubelet and Docker use different cgroup drivers',
    fix: 'Give both the same: cgroupDriver in the file that --config names, and native.cgroupdriver in the exec-opts of /etc/docker/daemon.json. A config file wins over the default that a FLAG line shows.',
  },
  {
    says: [
      'not run on a host using cgroup v1',
      'cgroup v1 support is unsupported',
      'with cgroup v1 is not supported',
      'cgroups v1 is not supported',
    ],
    also: FATAL,
    check: 'cgroups',
    summary: 'the kubelet refuses cgroup v1',
    fix: "Boot with systemd.unified_cgroup_hierarchy=1, or for now set failCgroupV1: false in the kubelet's config.",
  },
  {
    says: [
      'unsupported CRI runtime',
      '--container-runtime-endpoint',
      'container runtime endpoint address was not specified',
      'using dockershim is not supported',
    ],
    also: FATAL,
    check: 'runtime-endpoint',
    summary: 'the kubelet is given no runtime that it can use',
    fix: "Set --container-runtime-endpoint to the runtime's socket, and remove --container-runtime=docker. From 1.24, Docker needs cri-dockerd.",
  },
  {
    says: [
      'unknown cloud provider',
      'could not init cloud provider',
      'cloud provider "',
      'built-in cloud providers are disabled',
    ],
    also: FATAL,
    check: 'kubelet-flags',
    summary: 'the kubelet cannot use its cloud provider',
    fix: 'Set --cloud-provider=external and run the cloud controller manager, or remove the flag.',
  },
  {
    says: ['bad --node-ip', 'invalid --node-ip'],
    check: 'node-ip',
    summary: 'the kubelet refuses --node-ip',
    fix: 'Give one address of this host, or one IPv4 and one IPv6 address.',
  },
  {
    says: ['empty hostname is invalid'],
    check: 'node-name',
    summary: 'the host has no name',
    fix: 'Set one with hostnamectl set-hostname.',
  },
  {
    says: ['credential provider', 'plugin binary'],
    also: /Failed to register CRI auth plugins|failed to run Kubelet/i,
    check: 'kubelet-flags',
    summary: "the kubelet's image credential provider is missing or misconfigured",
    fix: 'Install the plugin and its config where --image-credential-provider-bin-dir and --image-credential-provider-config say.',
  },
]);
