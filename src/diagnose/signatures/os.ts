import { faults } from '../signature.ts';

const NEW_CONFIGS = 'Make the Ignition configs again in an empty folder, and reprovision every host.';
const FETCH = ['GET error', 'failed to fetch config', 'failed to acquire config'];
const PIVOT_UNITS = /release-image|node-image-(?:pull|overlay)|machine-config-daemon-(?:pull|firstboot)/;

const IGNITION = faults({ layer: 'os', effect: 'kubelet', curedBy: ['ignition'] }, [
  {
    says: FETCH,
    also: /lookup (\S+) on (?:\[::1\]|127\.0\.0\.1):53/,
    check: 'api-dns',
    summary: 'Ignition cannot look up %s: the host has no name server',
    fix: 'Give the host a name server by DHCP, or add nameserver=ADDRESS to its kernel command line. A static ip= sets none. The DNS record may well be right.',
  },
  {
    says: FETCH,
    also: /lookup ([^\s:]+).{0,80}no such host/,
    check: 'api-dns',
    summary: 'Ignition cannot fetch its config: DNS has no record of %s',
    fix: 'Add a record for %s, pointing at the load balancer, on the name server that the line names. Ignition tries again by itself.',
  },
  {
    says: FETCH,
    also: /lookup ([^\s:]+)/,
    check: 'api-dns',
    summary: 'Ignition cannot look up %s: the name server gives no answer',
    fix: "Check the host's network, and that the name server in the line runs, can be reached, and serves the cluster's zone.",
  },
  {
    says: FETCH,
    also: /certificate has expired or is not yet valid/,
    check: 'ignition-certificates',
    summary: "Ignition finds the config server's certificate expired or not yet valid",
    fix: `Correct this host's hardware clock, in UTC. If it is right: ${NEW_CONFIGS}`,
  },
  {
    says: FETCH,
    also: /x509: /,
    check: 'ignition-certificates',
    summary: "Ignition does not trust the config server's certificate",
    fix: `The load balancer must pass port 22623 through as plain TCP, and master.ign and bootstrap.ign must come from the same run of the installer. If they do not: ${NEW_CONFIGS}`,
  },
  {
    says: ['unsupported config version'],
    unless: /containerd|toml/i,
    check: 'boot-image',
    summary: "the boot image's Ignition does not know the config's version",
    fix: 'Boot the image that `openshift-install coreos print-stream-json` names, or write the config for an older spec.',
  },
  {
    says: ['hash verification failed', 'config is not valid', 'duplicate entry defined', 'A file exists there already'],
    also: /ignition|config is not valid|duplicate entry/i,
    check: 'log',
    summary: 'Ignition rejects its config, or a file that it names',
    fix: 'Run ignition-validate on the config, correct the entry or its hash, and provision the host again.',
  },
  {
    says: FETCH,
    also: /:22623/,
    failsFrom: { lines: 3 },
    check: 'api-server',
    summary: 'Ignition cannot reach the machine config server on port 22623',
    fix: 'See that the bootstrap host has come as far as waiting for masters, that the load balancer forwards 22623 to it, and that no firewall is in the way.',
  },
  {
    says: [...FETCH, 'GET result: Not Found', 'GET result: Forbidden', 'Ignition failed'],
    vague: true,
    check: 'log',
    summary: 'Ignition cannot fetch or apply its config',
    fix: "Check the config's URL from the host's network, and read the lines before this one.",
  },
  {
    says: ['GET result: Internal Server Error'],
    warns: true,
    check: 'bootstrap-progress',
    summary: 'the config server does not serve this host yet',
    fix: 'A worker gets its config only once the bootstrap is complete. Wait, then take the bootstrap host out of the load balancer.',
  },
]);

const PIVOT = faults({ layer: 'os', effect: 'kubelet', curedBy: ['image', 'pulled'] }, [
  {
    says: [
      'error: Creating importer',
      'error: Importing',
      'Unencapsulating base',
      'Invalid refspec ostree-',
      'Expected single docker ref',
      'error during bulk transfer for copier.request',
      'opendir(/run/mco-machine-os-content',
      'Could not depsolve transaction',
      'min-free-space-',
    ],
    withImageError: true,
    // Where the stamp was written first, the next run skips the rebase and says that it has finished.
    curedBy: ['program', 'bootkube'],
    check: 'release-pivot',
    summary: "the rebase to the release's OS image failed",
    fix: 'If you keep the host, delete /opt/openshift/.pivot-done where it exists, and reboot.',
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
    check: 'release-pivot',
    summary: "the release's image cannot be pulled",
    fix: 'A pull is retried by itself.',
  },
  {
    says: ['FEATURE_C12', 'unsupported feature(s): orphan_file'],
    check: 'boot-image',
    summary: "the release's fsck refuses a file system that the boot image made",
    fix: 'Reprovision from the older image that `openshift-install coreos print-stream-json` names.',
  },
  {
    says: ['Pull failed. Retrying', 'Failed to fetch release image', 'Failed to query release image'],
    vague: true,
    failsFrom: { lines: 3 },
    check: 'release-pivot',
    summary: "pulling the release's image keeps failing",
    fix: 'The reason is on the line before. Try the same pull with podman, as root on that host.',
  },
  {
    says: [']: error: '],
    also: /(?:release-image-download\.sh|bootstrap-pivot\.sh|node-image-(?:pull|overlay)\.sh|machine-config-daemon)\[/,
    vague: true,
    curedBy: ['image'],
    check: 'release-pivot',
    summary: "a step of the pivot to the release's OS image failed",
    fix: 'Remove the cause that the line names, delete /opt/openshift/.pivot-done where it exists, and reboot.',
  },
  {
    says: ['.service: Failed with result', '.service: Main process exited, code=exited', '.service failed'],
    also: PIVOT_UNITS,
    unless: /status=0|'signal'/,
    vague: true,
    curedBy: ['image'],
    check: 'release-pivot',
    summary: "a service that brings the release's OS image failed",
    fix: "Read that unit's journal, from the first boot on, and run kubelet-preflight on the host.",
  },
]);

export const OS_FAULTS = [...IGNITION, ...PIVOT];
