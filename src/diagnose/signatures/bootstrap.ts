import { faults } from '../signature.ts';

const OF_BOOTKUBE = /bootkube|cluster-bootstrap|approve-csr/;

export const BOOTSTRAP_FAULTS = faults({ layer: 'bootstrap', effect: 'cluster', curedBy: ['bootkube'] }, [
  {
    says: ['certificate has expired or is not yet valid'],
    also: OF_BOOTKUBE,
    // bootkube starts its control plane again on every round, which mends nothing.
    curedBy: ['api'],
    recurs: true,
    check: 'ignition-certificates',
    summary: "the bootstrap's certificates have expired, or the clock is wrong",
    fix: 'Correct the clock. If it is right, the Ignition configs are more than 24 hours old: make them again in an empty folder, and reprovision every host.',
  },
  {
    says: ['oc: command not found'],
    also: OF_BOOTKUBE,
    echoOf: ['os', 'kubelet'],
    awaitsPivot: true,
    check: 'release-pivot',
    summary: 'oc is missing: the host has not pivoted',
    fix: "It comes with the release's OS image. Run kubelet-preflight on the host, or read journalctl -u release-image-pivot.",
  },
  {
    says: [
      'illegal base64 data',
      'docker://',
      'no space left on device',
      'in UpdatePayload',
      'in the release image',
      '--registry-config',
    ],
    also: OF_BOOTKUBE,
    withImageError: true,
    check: 'bootstrap-progress',
    summary: 'bootkube cannot run an image of the release',
    fix: 'bootkube.service tries again by itself.',
  },
  {
    says: ['error parsing', 'error converting YAML', 'failed to parse', 'failed to load manifests', 'failed to decode'],
    also: OF_BOOTKUBE,
    check: 'bootstrap-progress',
    summary: "a manifest in the installer's folder does not parse",
    fix: 'Correct the manifest that the line names, make the Ignition configs again, and reprovision the bootstrap host.',
  },
  {
    says: ['Unable to resolve API_INT_URL', 'resolve-api-int-url failed'],
    curedBy: ['api'],
    recurs: true,
    check: 'api-dns',
    summary: 'the bootstrap host cannot resolve api-int',
    fix: "Add a DNS record for api-int that points at the load balancer. Where the cluster's own pods serve that name, it comes by itself.",
    failsFrom: { lines: 2 },
  },
  {
    says: [
      'bootkube.service failed at stage',
      'crio-configure.service failed',
      'crio-configure.service: Failed with result',
    ],
    unless: /stage (?:cb-bootstrap|wait-for|check-api)/,
    vague: true,
    echoOf: ['os', 'host', 'runtime', 'kubelet', 'pods'],
    check: 'bootstrap-progress',
    summary: 'a service of the bootstrap host fails',
    fix: 'Read journalctl -b -u crio-configure.service -u bootkube.service on the host.',
  },
  {
    says: ['Dependency failed for Bootstrap a Kubernetes cluster', 'Dependency failed for bootkube'],
    vague: true,
    awaitsPivot: true,
    curedBy: ['bootkube', 'program'],
    echoOf: ['os', 'host', 'runtime', 'kubelet', 'pods'],
    check: 'release-pivot',
    summary: 'bootkube cannot start, because a service before it failed',
    fix: 'Read journalctl -u release-image -u release-image-pivot -u crio-configure, or run kubelet-preflight on the host.',
  },
]);
