import type { CauseId } from './causes/index.ts';
import { run, type Step } from './fix.ts';

/** Why pulling an image, or rebasing to it, failed. The checks and `diagnose` share this table. */
export interface ImageError {
  cause: CauseId;
  pattern: RegExp;
  /** Completes "... because ...". */
  reason: string;
  steps?: Step[];
}

/** The first match wins, so the particular comes before the general. */
export const IMAGE_ERRORS: readonly ImageError[] = [
  {
    cause: 'registries-conf-unreadable',
    pattern: /registries\.conf: permission denied/i,
    reason: 'rpm-ostree may not read /etc/containers/registries.conf',
    steps: [run('chmod', '0644', '/etc/containers/registries.conf')],
  },
  {
    cause: 'registries-conf-invalid',
    pattern: /loading (?:drop-in )?registries configuration|mixing sysregistry v1\/v2/,
    reason: 'the registry configuration does not load',
  },
  {
    cause: 'disk-full',
    pattern: /no space left on device|min-free-space-(?:percent|size)|disk quota exceeded/i,
    reason: 'the disk is full',
  },
  {
    cause: 'boot-image-too-old',
    pattern: /Invalid refspec ostree-|Unknown option --experimental|Old image format|Missing ostree\.final-diffid/,
    reason: "the boot image's rpm-ostree is too old for the release's OS image",
  },
  {
    cause: 'boot-image-foreign-ref',
    pattern: /Expected single docker ref/,
    reason: 'the boot image brings a container ref of its own, as Fedora CoreOS does',
  },
  {
    cause: 'boot-image-podman-broken',
    pattern: /error during bulk transfer for copier\.request|opendir\(\/run\/mco-machine-os-content/,
    reason: "the boot image's podman cannot copy the OS image out of its container",
  },
  {
    cause: 'boot-image-package-conflict',
    pattern: /Could not depsolve transaction|error: Packages not found|No enabled repositories|is already provided by/,
    reason: "rpm-ostree cannot layer the release's packages over this boot image",
  },
  {
    cause: 'image-wrong-architecture',
    pattern: /does not match host arch|no image found in (?:manifest list|image index) for arch|no match for platform/,
    reason: 'the image is built for another architecture',
  },
  {
    cause: 'release-installer-mismatch',
    pattern: /could not find \S+ in UpdatePayload|no image tag "?\S+ exists in the release image/,
    reason: 'the release lacks an image that this installer asks for',
  },
  {
    cause: 'pull-secret-invalid',
    pattern: /illegal base64 data|(?:unmarshaling|reading) JSON (?:at|file)|unable to load --registry-config/,
    reason: 'the pull secret is not valid JSON with base64 credentials',
  },
  {
    cause: 'proxy-unusable',
    pattern: /proxyconnect tcp|Proxy Authentication Required/i,
    reason: 'the proxy cannot be reached, or refuses the request',
  },
  {
    cause: 'registry-certificate-expired',
    pattern: /certificate has expired or is not yet valid/,
    reason: "the registry's certificate is not valid at this host's time",
  },
  {
    cause: 'registry-untrusted',
    pattern: /certificate signed by unknown authority/,
    reason: "the host does not trust the registry's certificate",
  },
  {
    cause: 'registry-certificate-wrong-name',
    pattern:
      /x509: (?:certificate is valid for|certificate is not valid for|certificate relies on legacy|cannot validate)/,
    reason: "the registry's certificate does not carry its name",
  },
  {
    cause: 'registry-not-tls',
    pattern: /server gave HTTP response to HTTPS client/,
    reason: 'the registry speaks plain HTTP',
  },
  {
    cause: 'resolv-conf-empty',
    pattern: /lookup \S+ on (?:\[::1\]|127\.0\.0\.1):53/,
    reason: 'the host has no name server',
  },
  {
    cause: 'registry-name-unknown',
    pattern:
      /no such host|server misbehaving|Temporary failure in name resolution|Could not resolve host|dial tcp: lookup /,
    reason: "the registry's name does not resolve",
  },
  {
    cause: 'registry-rate-limit',
    pattern: /toomanyrequests|429 Too Many Requests/i,
    reason: 'the registry limits the rate of pulls',
  },
  {
    cause: 'image-policy-rejects',
    pattern: /Source image rejected|SignatureValidationFailed|policy\.json: no such file/,
    reason: 'the signature policy rejects the image, or is missing',
  },
  {
    cause: 'registry-login-refused',
    pattern:
      /unauthorized|authentication required|invalid username\/password|access (?:to the resource is )?denied|no basic auth credentials/i,
    reason: 'the registry refuses the credentials',
  },
  {
    cause: 'image-not-found',
    pattern: /manifest unknown|name unknown|404 \(?Not Found|was deleted or has expired|: not found\b/,
    reason: 'the registry does not hold the image',
  },
  {
    cause: 'registry-unreachable',
    pattern:
      /i\/o timeout|connection refused|no route to host|network is unreachable|TLS handshake timeout|Client\.Timeout exceeded|: Forbidden\b/i,
    reason: 'the registry cannot be reached',
  },
  {
    cause: 'image-transfer-breaks',
    pattern: /unexpected EOF|connection reset by peer|\b50[234] (?:Bad Gateway|Service Unavailable|Gateway Time)/,
    reason: 'the transfer breaks off',
  },
];

export function imageErrorIn(text: string): ImageError | undefined {
  // Once its mirrors have failed, the pull tries the source, which a disconnected host was never meant to reach.
  const mirrors = /Mirrors also failed: (.*?)\]\): /.exec(text.slice(0, 8192))?.[1];
  const among = (part: string): ImageError | undefined => IMAGE_ERRORS.find(({ pattern }) => pattern.test(part));
  return (mirrors === undefined ? undefined : among(mirrors)) ?? among(text);
}

/** A registry redirects to signed URLs, whose query is a credential. */
export function withoutQueries(text: string): string {
  return text.replace(/\?[\w%.-]{1,80}=[^\s"']*/g, (query) => (query.length > 40 ? '?REDACTED' : query));
}

/** Of a service's last few journal lines, the one that says what went wrong. */
export function tellingLine(text: string): string {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  return (
    lines.findLast(imageErrorIn) ??
    lines.findLast((line) => /\b(?:error|fatal|panic)\b/i.test(line)) ??
    lines.at(-1) ??
    ''
  );
}
