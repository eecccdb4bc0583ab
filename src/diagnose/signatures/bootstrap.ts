import { faults } from '../signature.ts';

const OF_BOOTKUBE = /bootkube|cluster-bootstrap|approve-csr/;

export const BOOTSTRAP_FAULTS = faults({ layer: 'bootstrap', effect: 'cluster', curedBy: ['bootkube'] }, [
  {
    says: ['certificate has expired or is not yet valid'],
    also: OF_BOOTKUBE,
    // bootkube starts its control plane again on every round, which mends nothing.
    curedBy: ['api'],
    recurs: true,
    cause: 'ignition-certificates-expired',
  },
  {
    says: ['oc: command not found'],
    also: OF_BOOTKUBE,
    echoOf: ['os', 'kubelet'],
    awaitsPivot: true,
    cause: 'pivot-not-done',
    summary: 'oc is missing: the host has not pivoted',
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
    cause: 'bootkube-image-fails',
    next: 'bootkube.service tries again by itself.',
  },
  {
    says: ['error parsing', 'error converting YAML', 'failed to parse', 'failed to load manifests', 'failed to decode'],
    also: OF_BOOTKUBE,
    cause: 'installer-manifest-invalid',
    summary: "a manifest in the installer's folder does not parse",
  },
  {
    says: ['Unable to resolve API_INT_URL', 'resolve-api-int-url failed'],
    curedBy: ['api'],
    recurs: true,
    cause: 'api-int-unresolved',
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
    quotes: /crio-configure|bootkube/,
    cause: 'bootstrap-service-fails',
  },
  {
    // It also exits every 20 minutes while it waits for the masters.
    says: ['bootkube.service: Main process exited, code=exited', 'bootkube.service: Failed with result'],
    unless: /status=0|'signal'/,
    vague: true,
    quotes: OF_BOOTKUBE,
    needsError: true,
    echoOf: ['os', 'host', 'runtime', 'kubelet', 'pods'],
    cause: 'bootstrap-service-fails',
    summary: 'bootkube exits with an error',
  },
  {
    says: ['Dependency failed for Bootstrap a Kubernetes cluster', 'Dependency failed for bootkube'],
    vague: true,
    awaitsPivot: true,
    curedBy: ['bootkube', 'program'],
    echoOf: ['os', 'host', 'runtime', 'kubelet', 'pods'],
    cause: 'bootkube-dependency-failed',
  },
]);
