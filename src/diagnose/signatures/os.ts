import { faults } from '../signature.ts';

const FETCH = ['GET error', 'failed to fetch config', 'failed to acquire config'];
/** People copy the error from a console by hand, and leave out what stands before it. */
const REQUEST = [...FETCH, ':22623/config'];
const PIVOT_PROGRAMS = /release-image|pivot|node-image|machine-config|rpm-ostree|^(?:podman|bash|sh)$/;
const UNIT_FAILS = ['.service: Failed with result', '.service: Main process exited, code=exited', '.service failed'];
/** A master's or worker's lines. Early bootstrap hosts ran the same daemon, from their scripts. */
const FIRST_BOOT =
  /^(?!.*(?:release-image|bootstrap-pivot)).*(?:machine-config-daemon(?:\[|-firstboot|-pull)|firstboot_complete| update\.go:)/;

const REBASE_ERRORS = [
  'error: Creating importer',
  'error: Importing',
  'Unencapsulating base',
  'Invalid refspec ostree-',
  'Expected single docker ref',
  'error during bulk transfer for copier.request',
  'opendir(/run/mco-machine-os-content',
  'Could not depsolve transaction',
  'is already provided by',
  'min-free-space-',
];

const IGNITION = faults({ layer: 'os', effect: 'kubelet', curedBy: ['ignition'] }, [
  {
    says: REQUEST,
    also: /lookup (\S+) on (?:\[::1\]|127\.0\.0\.1):53/,
    cause: 'no-name-server',
    summary: 'Ignition cannot look up %s: the host has no name server',
  },
  {
    says: REQUEST,
    also: /lookup ([^\s:]+).{0,80}no such host/,
    cause: 'api-name-unknown',
    summary: 'Ignition cannot fetch its config: DNS has no record of %s',
  },
  {
    says: REQUEST,
    also: /lookup ([^\s:]+)/,
    cause: 'name-server-silent',
    summary: 'Ignition cannot look up %s: the name server gives no answer',
  },
  {
    says: REQUEST,
    also: /certificate has expired or is not yet valid/,
    cause: 'ignition-certificates-expired',
    summary: "Ignition finds the config server's certificate expired or not yet valid",
  },
  {
    says: REQUEST,
    also: /x509: (?:certificate is valid for|certificate is not valid for|certificate relies on legacy|cannot validate)/,
    cause: 'config-server-certificate-wrong-name',
  },
  {
    says: REQUEST,
    also: /x509: /,
    cause: 'config-server-untrusted',
  },
  {
    says: ['unsupported config version'],
    unless: /containerd|toml/i,
    cause: 'ignition-version-unknown',
  },
  {
    says: ['hash verification failed', 'config is not valid', 'duplicate entry defined', 'A file exists there already'],
    also: /ignition|config is not valid|duplicate entry/i,
    cause: 'ignition-config-invalid',
  },
  {
    says: [...FETCH, ':22623: connect: ', ':22623: i/o timeout'],
    also: /:22623/,
    unless: /haproxy/i,
    failsFrom: { lines: 3 },
    cause: 'config-server-unreachable',
  },
  {
    says: [...FETCH, 'GET result: Not Found', 'GET result: Forbidden', 'Ignition failed'],
    vague: true,
    cause: 'ignition-fails',
  },
  {
    says: ['GET result: Internal Server Error'],
    warns: true,
    cause: 'config-server-not-ready',
  },
]);

const PIVOT = faults({ layer: 'os', effect: 'kubelet', curedBy: ['image', 'pulled'] }, [
  {
    says: ['Remounting /sysroot read-write'],
    also: /rpm-ostree|machine-?config|pivot/,
    cause: 'live-iso-booted',
  },
  {
    says: REBASE_ERRORS,
    also: FIRST_BOOT,
    withImageError: true,
    curedBy: ['program'],
    cause: 'first-boot-update-fails',
  },
  {
    says: REBASE_ERRORS,
    withImageError: true,
    // Where the stamp was written first, the next run skips the rebase and says that it has finished.
    curedBy: ['program', 'bootkube'],
    cause: 'pivot-rebase-failed',
    next: 'If you keep the host, reboot it. On a bootstrap host, first delete /opt/openshift/.pivot-done.',
  },
  {
    says: [
      'release-image',
      'bootstrap-pivot',
      'node-image-pull',
      'machine-config-daemon',
      'rpm-ostree',
      'Error: unable to pull',
      'Error: error pulling image',
      'Error: initializing source',
      'Error: Error initializing source',
      'Error: copying system image',
      'Error: writing blob',
      'Error: error getting default registries',
      'does not match host arch',
      'in UpdatePayload',
      'exists in the release image',
      'unable to load --registry-config',
    ],
    // The daemon's pod has that name too, and the kubelet's lines about it are not the first boot's.
    unless: /bootkube\.s|pod_workers|pod=|prober|reflector|:6443|:443\/api|zincati|rpmmd|rpm-md|[Rr]etrying (?:in|\()/,
    withImageError: true,
    cause: 'release-pull-fails',
    next: 'A pull is retried by itself.',
  },
  {
    says: ['FEATURE_C12', 'unsupported feature(s): orphan_file'],
    cause: 'boot-image-too-new',
  },
  {
    says: ['Pull failed. Retrying', 'Failed to fetch release image', 'Failed to query release image'],
    vague: true,
    failsFrom: { lines: 3 },
    quotes: PIVOT_PROGRAMS,
    cause: 'release-pull-fails',
    summary: "pulling the release's image keeps failing",
  },
  {
    says: [']: error: '],
    also: /machine-config-daemon\[/,
    vague: true,
    curedBy: ['image'],
    cause: 'first-boot-update-fails',
  },
  {
    says: [']: error: '],
    also: /(?:release-image-download\.sh|bootstrap-pivot\.sh|node-image-(?:pull|overlay)\.sh)\[/,
    vague: true,
    curedBy: ['image'],
    cause: 'pivot-failed',
    summary: "a step of the pivot to the release's OS image failed",
  },
  {
    // Newer releases do not exit, and try again each minute.
    says: ['firstboot_complete_machineconfig.go'],
    also: /\] error: /,
    vague: true,
    curedBy: ['image'],
    failsFrom: { lines: 2 },
    cause: 'first-boot-update-fails',
    summary: "the node's first-boot update keeps failing",
  },
  {
    says: UNIT_FAILS,
    also: /machine-config-daemon-(?:pull|firstboot)/,
    unless: /status=0|'signal'/,
    vague: true,
    curedBy: ['image'],
    cause: 'first-boot-update-fails',
    quotes: PIVOT_PROGRAMS,
  },
  {
    says: UNIT_FAILS,
    also: /release-image|node-image-(?:pull|overlay)/,
    unless: /status=0|'signal'/,
    vague: true,
    curedBy: ['image'],
    cause: 'pivot-failed',
    quotes: PIVOT_PROGRAMS,
    summary: "a service that brings the release's OS image failed",
  },
]);

export const OS_FAULTS = [...IGNITION, ...PIVOT];
