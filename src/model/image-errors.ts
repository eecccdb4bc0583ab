/** Why pulling an image, or rebasing to it, failed. The checks and `diagnose` share this table. */
export interface ImageError {
  id: string;
  pattern: RegExp;
  /** Completes "... because ...". */
  reason: string;
  fix: string;
  /** The check that looks for this cause. */
  check: string;
  commands?: string[];
}

const RIGHT_BOOT_IMAGE = 'Reprovision the host from the image that `openshift-install coreos print-stream-json` names.';

/** The first match wins, so the particular comes before the general. */
export const IMAGE_ERRORS: readonly ImageError[] = [
  {
    id: 'registries-conf-mode',
    pattern: /registries\.conf: permission denied/i,
    reason: 'rpm-ostree may not read /etc/containers/registries.conf',
    fix: 'Give /etc/containers/registries.conf mode 0644, as rpm-ostree pulls without root rights.',
    commands: ['chmod 0644 /etc/containers/registries.conf'],
    check: 'registries',
  },
  {
    id: 'registries-conf',
    pattern: /loading (?:drop-in )?registries configuration|mixing sysregistry v1\/v2/,
    reason: 'the registry configuration does not load',
    fix: 'Correct /etc/containers/registries.conf, or the drop-in that the error names.',
    check: 'registries',
  },
  {
    id: 'disk-full',
    pattern: /no space left on device|min-free-space-(?:percent|size)|disk quota exceeded/i,
    reason: 'the disk is full',
    fix: 'Free space under /var and /boot, or give the host a larger disk (a live ISO: more memory).',
    check: 'disk',
  },
  {
    id: 'boot-image-too-old',
    pattern: /Invalid refspec ostree-|Unknown option --experimental|Old image format|Missing ostree\.final-diffid/,
    reason: "the boot image's rpm-ostree is too old for the release's OS image",
    fix: RIGHT_BOOT_IMAGE,
    check: 'boot-image',
  },
  {
    id: 'second-container-ref',
    pattern: /Expected single docker ref/,
    reason: 'the boot image brings a container ref of its own, as Fedora CoreOS does',
    fix: RIGHT_BOOT_IMAGE,
    check: 'boot-image',
  },
  {
    id: 'podman-cp',
    pattern: /error during bulk transfer for copier\.request|opendir\(\/run\/mco-machine-os-content/,
    reason: "the boot image's podman cannot copy the OS image out of its container",
    fix: 'Reprovision the host from Fedora CoreOS 33.20210217.3.0, or install a later release.',
    check: 'boot-image',
  },
  {
    id: 'package-conflict',
    pattern: /Could not depsolve transaction|error: Packages not found|No enabled repositories/,
    reason: "rpm-ostree cannot layer the release's packages over this boot image",
    fix: RIGHT_BOOT_IMAGE,
    check: 'boot-image',
  },
  {
    id: 'architecture',
    pattern: /does not match host arch|no image found in (?:manifest list|image index) for arch|no match for platform/,
    reason: 'the image is built for another architecture',
    fix: "Use the release, installer and images that are built for this host's architecture.",
    check: 'release-pivot',
  },
  {
    id: 'release-mismatch',
    pattern: /could not find \S+ in UpdatePayload|no image tag "?\S+ exists in the release image/,
    reason: 'the release lacks an image that this installer asks for',
    fix: 'Extract the installer from the same release (oc adm release extract --tools), and make new Ignition configs.',
    check: 'release-pivot',
  },
  {
    id: 'pull-secret-syntax',
    pattern: /illegal base64 data|(?:unmarshaling|reading) JSON (?:at|file)|unable to load --registry-config/,
    reason: 'the pull secret is not valid JSON with base64 credentials',
    fix: 'Correct the pull secret, on this host and where it came from.',
    check: 'pull-secret',
  },
  {
    id: 'proxy',
    pattern: /proxyconnect tcp|Proxy Authentication Required/i,
    reason: 'the proxy cannot be reached, or refuses the request',
    fix: "Correct the proxy's address and credentials, or put the registry in NO_PROXY (install-config.yaml: proxy).",
    check: 'proxy',
  },
  {
    id: 'clock',
    pattern: /certificate has expired or is not yet valid/,
    reason: "the registry's certificate is not valid at this host's time",
    fix: "Correct the host's clock. If it is right, renew the registry's certificate.",
    check: 'clock',
  },
  {
    id: 'untrusted',
    pattern: /certificate signed by unknown authority/,
    reason: "the host does not trust the registry's certificate",
    fix: "Add the registry's or the proxy's CA to the host's trust store (install-config.yaml: additionalTrustBundle).",
    check: 'registries',
  },
  {
    id: 'certificate-name',
    pattern:
      /x509: (?:certificate is valid for|certificate is not valid for|certificate relies on legacy|cannot validate)/,
    reason: "the registry's certificate does not carry its name",
    fix: 'Issue the registry a certificate with its name as a subject alternative name.',
    check: 'registries',
  },
  {
    id: 'plain-http',
    pattern: /server gave HTTP response to HTTPS client/,
    reason: 'the registry speaks plain HTTP',
    fix: "Serve the registry over TLS, or mark it as insecure in the runtime's registry configuration.",
    check: 'registries',
  },
  {
    id: 'no-name-server',
    pattern: /lookup \S+ on (?:\[::1\]|127\.0\.0\.1):53/,
    reason: 'the host has no name server',
    fix: 'Give the host a name server, by DHCP or with nameserver= on the kernel command line, and see that /etc/resolv.conf lists it.',
    check: 'resolv-conf',
  },
  {
    id: 'dns',
    pattern:
      /no such host|server misbehaving|Temporary failure in name resolution|Could not resolve host|dial tcp: lookup /,
    reason: "the registry's name does not resolve",
    fix: "Make the host's name servers resolve the registry, or configure a mirror or a proxy.",
    check: 'resolv-conf',
  },
  {
    id: 'rate-limit',
    pattern: /toomanyrequests|429 Too Many Requests/i,
    reason: 'the registry limits the rate of pulls',
    fix: 'Wait, log in to the registry, or pull from a mirror.',
    check: 'registries',
  },
  {
    id: 'signature',
    pattern: /Source image rejected|SignatureValidationFailed|policy\.json: no such file/,
    reason: 'the signature policy rejects the image, or is missing',
    fix: 'Correct /etc/containers/policy.json, or mirror the signatures with the images.',
    check: 'registries',
  },
  {
    id: 'credentials',
    pattern:
      /unauthorized|authentication required|invalid username\/password|access (?:to the resource is )?denied|no basic auth credentials/i,
    reason: 'the registry refuses the credentials',
    fix: 'Put a current login for that registry in the pull secret.',
    check: 'pull-secret',
  },
  {
    id: 'not-in-registry',
    pattern: /manifest unknown|name unknown|404 \(?Not Found|was deleted or has expired|: not found\b/,
    reason: 'the registry does not hold the image',
    fix: "Check the image's name and mirror it again. Nightly and CI releases are deleted after a few days.",
    check: 'registries',
  },
  {
    id: 'unreachable',
    pattern:
      /i\/o timeout|connection refused|no route to host|network is unreachable|TLS handshake timeout|Client\.Timeout exceeded|: Forbidden\b/i,
    reason: 'the registry cannot be reached',
    fix: 'Open the way to the registry, or configure a proxy or a mirror (install-config.yaml: proxy, imageDigestSources).',
    check: 'registries',
  },
  {
    id: 'transfer',
    pattern: /unexpected EOF|connection reset by peer|\b50[234] (?:Bad Gateway|Service Unavailable|Gateway Time)/,
    reason: 'the transfer breaks off',
    fix: 'If it goes on, look at the proxy, the MTU and the registry.',
    check: 'registries',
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
