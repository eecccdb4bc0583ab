import { posix } from 'node:path';
import { type Held, heldCertificates } from '../../facts/control-plane/certificates.ts';
import { type StaticPods, staticPods } from '../../facts/control-plane/static-pods.ts';
import type { Fact, Host } from '../../facts/fact.ts';
import { dateText } from '../../facts/system/certificates.ts';
import { exists } from '../../host/host.ts';
import { type Fix, run } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { etcdTrustProblems } from './etcd-trust.ts';

export const NOTICE_DAYS = 30;
const DAY_MS = 86_400_000;
const PKI = '/etc/kubernetes/pki';
/** Without these the control plane serves, though logs, exec or aggregated APIs do not. */
const DISPENSABLE = [
  'kubelet-client-certificate',
  'kubelet-certificate-authority',
  'proxy-client-cert-file',
  'requestheader-client-ca-file',
];

type Dated = Held & Required<Pick<Held, 'certificate'>>;

const isVital = ({ namedBy }: Held): boolean => namedBy !== undefined && !DISPENSABLE.includes(namedBy.flag.name);
const pathsOf = (some: readonly Held[]): string => listed(some.map(({ path }) => path));

export const certificateProblems: Fact<Problem[]> = async ({ host, get }) => {
  const [held, all] = await Promise.all([get(heldCertificates), get(staticPods)]);
  const now = host.now().getTime();
  const dated = held
    .filter((one): one is Dated => one.certificate !== undefined && !one.flaw)
    .sort((one, other) => one.certificate.notAfter - other.certificate.notAfter);
  const endingWithin = (from: number, until: number): Dated[] =>
    dated.filter(({ certificate: { notAfter } }) => notAfter >= from && notAfter < until);
  const [expired, expiring] = [endingWithin(-Infinity, now), endingWithin(now, now + NOTICE_DAYS * DAY_MS)];
  const early = dated.filter(({ certificate }) => certificate.notBefore > now);
  const ending = (some: readonly Dated[]): Pick<Problem, 'evidence' | 'fix'> => ({
    evidence: some.map(({ path, certificate }) => ({ path, text: `valid until ${dateText(certificate.notAfter)}` })),
    fix: renewal(host, all, some),
  });

  const problems: (Problem | undefined)[] = [
    ...held.map(unusable),
    ...(await get(etcdTrustProblems)),
    expired[0] && {
      cause: 'control-plane-certificate-expired',
      stops: expired.some(isVital) ? 'cluster' : undefined,
      message: `${consequence(expired)}: the certificate in ${pathsOf(expired)} has expired.`,
      neverHolds: 'it depends on the clock',
      ...ending(expired),
    },
    expiring[0] && {
      cause: 'control-plane-certificate-expires',
      message: `The certificate in ${pathsOf(expiring)} expires within ${NOTICE_DAYS} days. Only an upgrade or a renewal replaces it.`,
      ...ending(expiring),
    },
    early[0] && {
      cause: 'clock-behind',
      stops: early.some(isVital) ? 'cluster' : undefined,
      summary: "the control plane's certificates are not valid yet",
      message: `${consequence(early)}: by this host's clock, the certificate in ${pathsOf(early)} is not valid yet.`,
      evidence: early.map(({ path, certificate }) => ({ path, text: `valid from ${dateText(certificate.notBefore)}` })),
      fix: "Correct this host's clock. If it was wrong when they were made, renew them.",
      neverHolds: 'it depends on the clock',
      transient: true,
    },
  ];
  return problems.filter((problem) => problem !== undefined);
};

function consequence(some: readonly Held[]): string {
  if (some.some(isVital)) return "This node's control plane cannot work";
  return some.some(({ namedBy }) => namedBy)
    ? 'Logs, exec or aggregated APIs do not work through this API server'
    : 'The control plane works, and its tools cannot log in';
}

function unusable({ path, flaw, namedBy }: Held): Problem | undefined {
  if (!flaw) return undefined;
  const result = namedBy ? `${namedBy.component} cannot use it at its next start` : 'Tools cannot log in with it';
  return {
    cause: 'control-plane-certificate-unusable',
    stops: namedBy && 'cluster',
    summary: `${posix.basename(path)} cannot be used`,
    message: `${path} ${flaw.reason}. ${result}.`,
    evidence: [flaw.source, namedBy?.flag.source],
  };
}

function renewal(host: Host, { kubelet, directory }: StaticPods, some: readonly Held[]): Fix {
  const restart = "restart the control plane's pods";
  if (some.some(({ isAuthority }) => isAuthority))
    return {
      text: `A CA is among them, which kubeadm does not renew. Issue it again with the same key, renew all that it signed, give it to every node, and ${restart}.`,
    };
  const keys = some.map(({ path }) => {
    const name = posix.basename(path);
    return path.includes('etcd') ? 'etcd/ca' : name.startsWith('front-proxy') ? 'front-proxy-ca' : 'ca';
  });
  const isKubeadms = some.every(({ path }) => /^\/etc\/kubernetes\/(?:pki\/|ssl\/|[\w-]+\.conf$)/.test(path));
  if (!isKubeadms || !keys.every((key) => exists(host, `${PKI}/${key}.key`)))
    return { text: `Have them issued again by their CA, whose key is not in ${PKI}, and ${restart}.` };
  if (kubelet.layout === 'kubespray')
    return {
      text: `Renew them with kubespray's k8s-certs-renew.sh, in its bin_dir. auto_renew_certificates: true runs that each month.`,
    };
  const aside = `${directory}.restarting`;
  return {
    text: `If this host's clock is right, renew them with kubeadm, and ${restart} by moving their manifests away for a moment. Do so on each control-plane node in turn, and copy admin.conf to ~/.kube/config again.`,
    // The kubelet looks at the directory every 20 seconds.
    steps:
      directory && !exists(host, aside)
        ? [
            run('kubeadm', 'certs', 'renew', 'all'),
            run('mv', directory, aside),
            run('sleep', '25'),
            run('mv', aside, directory),
          ]
        : undefined,
    disrupts: "This node's static pods stop for about a minute.",
  };
}
