import { faults } from '../signature.ts';
import { EXEC, SETUP } from './systemd.ts';

const RUNTIME_UNIT = /\b(containerd|crio|cri-o|docker|cri-docker)\.(?:service|socket)/;
const CRI_PLUGIN = /io\.containerd\.(?:grpc\.v1\.cri|cri\.v1)|CRI service|invalid (?:cri image |plugin )config/;
const LOAD = ['failed to load plugin', 'failed to create CRI service', 'invalid plugin config'];
const TOML = '/etc/containerd/config.toml';
const STOPS = { layer: 'runtime', effect: 'kubelet', echoOf: ['os', 'host'] } as const;

/** containerd goes on to say that it has booted, so only a working CRI cures these. */
const CRI = faults({ ...STOPS, curedBy: ['cri'] }, [
  {
    says: ['`systemd_cgroup` only works for runtime', 'systemd_cgroup only works'],
    check: 'runtime-config',
    summary: "containerd's CRI plugin refuses systemd_cgroup",
    fix: `Remove systemd_cgroup from ${TOML}, set SystemdCgroup = true in runc's options table, and restart containerd.`,
  },
  {
    says: ['cannot be set when `config_path` is provided'],
    check: 'registries',
    summary: "containerd's CRI plugin refuses registry mirrors or TLS settings beside config_path",
    fix: `Move them from ${TOML} to hosts.toml files under config_path, or set config_path = "". Then restart containerd.`,
  },
  {
    says: ['no corresponding runtime configured in', '`default_runtime_name` is empty'],
    check: 'runtime-config',
    summary: "containerd's default runtime is not defined",
    fix: `Add the runtimes table that default_runtime_name names to ${TOML}, or name runc. Then restart containerd.`,
  },
  {
    says: ['failed to find snapshotter', 'snapshotter not loaded'],
    check: 'runtime-config',
    summary: "containerd's snapshotter is not available",
    fix: `Correct snapshotter in ${TOML}. For overlayfs, load the overlay module, and keep /var/lib/containerd on ext4, or XFS with ftype=1.`,
  },
  {
    says: ['failed to load base OCI spec', 'failed to open base OCI spec'],
    check: 'runtime-config',
    summary: "containerd cannot read a runtime's base_runtime_spec",
    fix: `Restore that file (ctr oci spec writes one), or remove the key from ${TOML}. Then restart containerd.`,
  },
  {
    says: LOAD,
    also: CRI_PLUGIN,
    check: 'runtime-config',
    summary: "containerd's CRI plugin does not load",
    fix: `Correct what the line names in ${TOML}, and restart containerd.`,
  },
]);

const DAEMONS = faults({ ...STOPS, curedBy: ['runtime'] }, [
  {
    says: [...EXEC, 'status=203/EXEC'],
    also: /(?:^|[ /])(containerd|crio|dockerd|docker|cri-dockerd|cri-docker)(?:\.service)?: /,
    unless: /modprobe/,
    check: 'binaries',
    summary: 'systemd cannot run the program of %s',
    fix: "Install the program at the path in the unit's ExecStart=, with mode 0755, for this architecture and not on a noexec mount.",
  },
  {
    says: ['error while loading shared libraries', 'symbol lookup error', 'GLIBC_2'],
    also: /\/(containerd|crio|dockerd|cri-dockerd): /,
    check: 'binaries',
    summary: '%s needs a library that this host lacks',
    fix: 'Install the library, or a build of %s that is static or made for this distribution.',
  },
  {
    says: ['invalid disabled plugin URI', 'invalid plugin key URI', 'invalid required plugin URI'],
    check: 'runtime-config',
    summary: "containerd refuses a plugin's short name",
    fix: `From version = 2 on, ${TOML} needs full ids, such as io.containerd.grpc.v1.cri. Correct the name, and do not disable CRI.`,
  },
  {
    says: ['expected containerd config version', 'unsupported config version', 'config version `'],
    unless: /has been deprecated|level=warn/,
    check: 'runtime-config',
    summary: "containerd's config is of a version that it does not read",
    fix: `Write ${TOML} and its imports for this containerd: version 2 for 1.x.`,
  },
  {
    says: [
      'failed to load TOML',
      'failed to unmarshal TOML',
      'containerd: toml:',
      'containerd: Near line',
      'Failure unmarshaling TOML',
    ],
    check: 'runtime-config',
    summary: "containerd's config does not parse",
    fix: `Correct ${TOML}, or its import, at the position that the line gives. Then restart containerd.`,
  },
  {
    says: [
      'invalid freelist page',
      'freepages: failed to get all reachable pages',
      'invalid page type',
      'meta.db: invalid',
      'failed to recover state',
    ],
    unless: /etcd/,
    check: 'runtime-health',
    summary: "the runtime's metadata is damaged",
    fix: 'Stop the kubelet and the runtime, move its data folder (such as /var/lib/containerd) aside, and start both. Images are pulled again.',
  },
  {
    says: ['waiting for response from boltdb open'],
    check: 'runtime-health',
    summary: "another process holds containerd's database",
    fix: 'Find the second containerd (pgrep -a containerd), often one that Docker or a snap started, and stop it.',
  },
  {
    says: ['specified both as a flag and in the configuration file'],
    check: 'runtime-config',
    summary: 'Docker has one option both as a flag and in daemon.json',
    fix: "Remove it from /etc/docker/daemon.json or from docker.service's command line, and restart Docker.",
  },
  {
    says: ['unable to configure the Docker daemon with file'],
    check: 'runtime-config',
    summary: 'Docker refuses its daemon.json',
    fix: 'Correct the JSON or the key that the line names in /etc/docker/daemon.json, and restart Docker.',
  },
  {
    says: [
      'error initializing graphdriver',
      'is not supported over',
      'kernel does not support overlay fs',
      'without d_type support',
    ],
    unless: /level=(?:info|warn)/,
    check: 'runtime-config',
    summary: "the runtime's storage driver does not work on this file system",
    fix: "Load the overlay module, and keep the runtime's data on ext4, or XFS with ftype=1. Or choose another driver.",
  },
  {
    says: ['Error initializing network controller'],
    check: 'runtime-config',
    summary: 'Docker cannot set up its network',
    fix: "See that iptables works with this kernel (legacy or nft), and that Docker's bridge range is free. Then restart Docker.",
  },
  {
    says: ['no sockets found via socket activation'],
    check: 'units',
    summary: 'the runtime expects a socket from systemd, and gets none',
    fix: 'Enable and start docker.socket or cri-docker.socket, then the service.',
  },
  {
    says: ['Devices cgroup isn', 'cgroup mountpoint does not exist'],
    unless: /level=warn/,
    check: 'cgroups',
    summary: 'the runtime does not find the cgroups that it needs',
    fix: 'Upgrade the runtime to one that knows cgroup v2, or mount the v1 controllers.',
  },
  {
    says: [
      'loading registries configuration',
      'loading drop-in registries',
      'invalid registries:',
      'mixing sysregistry v1/v2',
    ],
    check: 'registries',
    summary: 'the registry configuration does not load',
    fix: 'Correct /etc/containers/registries.conf or its drop-in: valid TOML, and no version 1 tables beside version 2 keys. Then restart CRI-O.',
  },
  {
    says: ['unable to decode configuration'],
    check: 'runtime-config',
    summary: "CRI-O's config does not parse",
    fix: 'Correct the file that the line names. CRI-O reads every file in /etc/crio/crio.conf.d, backups too.',
  },
  {
    says: ['conmon cgroup should be', 'cgroupfs manager conmon cgroup', 'monitor cgroup should be'],
    check: 'runtime-config',
    summary: "CRI-O's conmon cgroup does not fit its cgroup manager",
    fix: 'Set conmon_cgroup = "pod" in /etc/crio/crio.conf.d, and restart CRI-O.',
  },
  {
    says: [
      'validating runtime config',
      'runtime validation',
      'conmon validation',
      'pinns validation',
      'invalid runtime_path',
    ],
    also: /not found in|no such file|invalid runtime_path/,
    unless: /level=warn|is being ignored/,
    check: 'binaries',
    summary: 'a program that CRI-O needs is missing',
    fix: 'Install the runtime, conmon or pinns that the line names, or correct its path or default_runtime in /etc/crio/crio.conf.d.',
  },
  {
    says: ['invalid plugin_dirs entry', 'invalid network_dir', 'validating network config'],
    check: 'cni',
    summary: 'CRI-O cannot use one of its CNI folders',
    fix: 'Make the folder that the line names, or the target of its link, and restart CRI-O.',
  },
  {
    says: [
      'validating runtime config',
      'validating root config',
      'validating api config',
      'validating image config',
      'default_runtime set to',
    ],
    unless: /level=(?:info|warn|debug)/,
    check: 'runtime-config',
    summary: 'CRI-O refuses its config',
    fix: 'Correct the setting that the line names, in /etc/crio/crio.conf or crio.conf.d, and restart CRI-O.',
  },
  {
    says: [
      'Failed to load environment files',
      'is masked',
      'more than one ExecStart',
      'bad unit file setting',
      'Refusing.',
    ],
    also: RUNTIME_UNIT,
    check: 'units',
    summary: "systemd refuses to start %s's unit",
    fix: 'Unmask it, restore its environment file, or correct the line that systemd-analyze verify names. Then run systemctl daemon-reload.',
  },
  {
    says: SETUP.says,
    also: new RegExp(String.raw`(?:containerd|crio|docker)\.service: .{0,80}${SETUP.step}`),
    check: 'units',
    summary: "systemd cannot set up the runtime's process (step %s)",
    fix: SETUP.fix,
  },
  {
    says: ['is too old. Minimum supported API version'],
    also: /cri-dockerd\[/,
    check: 'runtime-version',
    summary: 'cri-dockerd is too old for this Docker',
    fix: 'Upgrade cri-dockerd, or set "min-api-version": "1.24" in /etc/docker/daemon.json and restart Docker.',
  },
  {
    says: ['failed to start daemon', 'Error starting daemon', 'level=fatal', ']: containerd: '],
    also: /\b(containerd|crio|dockerd|cri-dockerd)\[\d+\]|(?:failed to start|Error starting) daemon/,
    unless: /level=(?:info|warn|debug)/,
    check: 'runtime-config',
    summary: 'the container runtime exits at start',
    fix: 'Remove the cause that the line names, and restart the runtime.',
  },
  {
    says: [
      '.service: Main process exited, code=exited',
      '.service: Main process exited, code=dumped',
      '.service: Failed with result',
      '.service: start operation timed out',
      '(code=exited, status=',
    ],
    also: new RegExp(String.raw`${RUNTIME_UNIT.source}|ExecStart=\S{0,200}/(containerd|crio|docker)d? `),
    unless: /status=0|'signal'|'timeout'/,
    vague: true,
    check: 'runtime-health',
    summary: '%s exits, and this log does not say why',
    fix: 'Read journalctl -u %s, or run kubelet-preflight on the node.',
  },
]);

export const RUNTIME_FAULTS = [...CRI, ...DAEMONS];
