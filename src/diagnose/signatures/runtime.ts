import { faults } from '../signature.ts';
import { EXEC, SETUP } from './systemd.ts';

const RUNTIME_UNIT = /\b(containerd|crio|cri-o|docker|cri-docker)\.(?:service|socket)/;
const CRI_PLUGIN = /io\.containerd\.(?:grpc\.v1\.cri|cri\.v1)|CRI service|invalid (?:cri image |plugin )config/;
const LOAD = ['failed to load plugin', 'failed to create CRI service', 'invalid plugin config'];
const PROGRAMS = /^(?:containerd|crio|dockerd|cri-dockerd)$/;
const STOPS = { layer: 'runtime', effect: 'kubelet', echoOf: ['os', 'host'] } as const;

/** containerd goes on to say that it has booted, so only a working CRI cures these. */
const CRI = faults({ ...STOPS, curedBy: ['cri'] }, [
  {
    says: ['`systemd_cgroup` only works for runtime', 'systemd_cgroup only works'],
    cause: 'systemd-cgroup-key-refused',
  },
  {
    says: ['cannot be set when `config_path` is provided'],
    cause: 'registry-config-path-conflict',
  },
  {
    says: ['no corresponding runtime configured in', '`default_runtime_name` is empty'],
    cause: 'default-runtime-undefined',
  },
  {
    says: ['failed to find snapshotter', 'snapshotter not loaded'],
    cause: 'snapshotter-unavailable',
  },
  {
    says: ['failed to load base OCI spec', 'failed to open base OCI spec'],
    cause: 'base-runtime-spec-unreadable',
  },
  { says: ['invalid database'], also: CRI_PLUGIN, cause: 'runtime-metadata-damaged' },
  {
    says: LOAD,
    also: CRI_PLUGIN,
    cause: 'cri-plugin-fails',
  },
]);

const DAEMONS = faults({ ...STOPS, curedBy: ['runtime'] }, [
  {
    says: [...EXEC, 'status=203/EXEC'],
    also: /(?:^|[ /])(containerd|crio|dockerd|docker|cri-dockerd|cri-docker)(?:\.service)?: /,
    unless: /modprobe/,
    cause: 'program-cannot-run',
    summary: 'systemd cannot run the program of %s',
  },
  {
    says: ['error while loading shared libraries', 'symbol lookup error', 'GLIBC_2'],
    also: /\/(containerd|crio|dockerd|cri-dockerd): /,
    cause: 'library-missing',
    summary: '%s needs a library that this host lacks',
  },
  {
    says: ['invalid disabled plugin URI', 'invalid plugin key URI', 'invalid required plugin URI'],
    cause: 'containerd-plugin-id-invalid',
  },
  {
    says: ['expected containerd config version', 'unsupported config version', 'config version `'],
    unless: /has been deprecated|level=warn/,
    cause: 'containerd-config-version',
  },
  {
    says: [
      'failed to load TOML',
      'failed to unmarshal TOML',
      'containerd: toml:',
      'containerd: Near line',
      'Failure unmarshaling TOML',
    ],
    cause: 'runtime-config-syntax',
    summary: "containerd's config does not parse",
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
    cause: 'runtime-metadata-damaged',
  },
  {
    says: ['waiting for response from boltdb open'],
    cause: 'runtime-database-locked',
  },
  {
    says: ['specified both as a flag and in the configuration file'],
    cause: 'docker-option-twice',
  },
  {
    says: ['unable to configure the Docker daemon with file'],
    cause: 'docker-config-invalid',
  },
  {
    says: [
      'error initializing graphdriver',
      'is not supported over',
      'kernel does not support overlay fs',
      'without d_type support',
    ],
    unless: /level=(?:info|warn)/,
    cause: 'overlay-unusable',
  },
  {
    says: ['Error initializing network controller'],
    cause: 'docker-network-fails',
  },
  {
    says: ['no sockets found via socket activation'],
    cause: 'socket-unit-missing',
  },
  { says: ['cgroup mountpoint does not exist'], unless: /level=warn/, cause: 'runtime-lacks-cgroup-v2' },
  {
    says: ['Devices cgroup isn'],
    unless: /level=warn/,
    cause: 'runtime-cgroups-missing',
  },
  {
    says: [
      'loading registries configuration',
      'loading drop-in registries',
      'invalid registries:',
      'mixing sysregistry v1/v2',
    ],
    cause: 'registries-conf-invalid',
  },
  {
    says: ['unable to decode configuration'],
    cause: 'runtime-config-syntax',
    summary: "CRI-O's config does not parse",
  },
  {
    says: ['conmon cgroup should be', 'cgroupfs manager conmon cgroup', 'monitor cgroup should be'],
    cause: 'conmon-cgroup-invalid',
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
    cause: 'program-missing',
    summary: 'a program that CRI-O needs is missing',
    next: "CRI-O's paths and default_runtime are set in /etc/crio/crio.conf.d.",
  },
  {
    says: ['invalid plugin_dirs entry', 'invalid network_dir', 'validating network config'],
    cause: 'cni-directory-unusable',
    summary: 'CRI-O cannot use one of its CNI folders',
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
    cause: 'crio-config-invalid',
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
    cause: 'unit-refused',
    summary: "systemd refuses to start %s's unit",
  },
  {
    says: SETUP.says,
    also: new RegExp(String.raw`(?:containerd|crio|docker)\.service: .{0,80}${SETUP.step}`),
    cause: 'unit-setup-fails',
    summary: "systemd cannot set up the runtime's process (step %s)",
  },
  {
    says: ['is too old. Minimum supported API version'],
    also: /cri-dockerd\[/,
    cause: 'docker-api-mismatch',
    summary: 'cri-dockerd is too old for this Docker',
  },
  {
    says: [']: panic: ', ']: fatal error: '],
    also: /\b(containerd|crio|dockerd|cri-dockerd)\[\d+\]: (?:panic|fatal error): /,
    crash: true,
    quotes: PROGRAMS,
    // A shim's panic is logged under containerd's name, and containerd runs on.
    failsFrom: { followedBy: 'runtime-down' },
    cause: 'runtime-crashes',
    summary: '%s crashes',
  },
  {
    says: ['failed to start daemon', 'Error starting daemon', 'level=fatal', ']: containerd: '],
    also: /\b(containerd|crio|dockerd|cri-dockerd)\[\d+\]|(?:failed to start|Error starting) daemon/,
    unless: /level=(?:info|warn|debug)/,
    cause: 'runtime-exits',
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
    cause: 'runtime-down',
    crash: true,
    quotes: PROGRAMS,
    summary: '%s exits',
  },
]);

export const RUNTIME_FAULTS = [...CRI, ...DAEMONS];
