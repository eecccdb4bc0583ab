// Certificates that load, and will still let the node down: one that is awaited, about to end, or another's.
import type { ClientState } from '../../facts/cluster/client-state.ts';
import { credentials } from '../../facts/cluster/credentials.ts';
import { contentOf } from '../../facts/cluster/flaws.ts';
import type { Material } from '../../facts/cluster/kubeconfig.ts';
import { kubeletAgeMs } from '../../facts/cluster/kubelet-login.ts';
import type { Purpose } from '../../facts/cluster/questions.ts';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { certifiedName, nodeName } from '../../facts/node/node-name.ts';
import { type Certificate, dateText } from '../../facts/system/certificates.ts';
import { move, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { howToSet } from '../kubelet/edits.ts';
import { approval, clockHint, renewal, useStored } from './credential-fixes.ts';
import { withRequest } from './signing-requests.ts';

type Ready = Extract<ClientState, { kind: 'ready' }>;

const DAY_MS = 86_400_000;
const NOTICE_MS = 30 * DAY_MS;
/** The kubelet renews at 70 to 90% of a certificate's life. One that was stopped meanwhile does so as it starts. */
const RENEWED_BY = 0.9;
const RENEWAL_MS = 10_000;

export function endsSoon({ notAfter }: Certificate, now: Date): boolean {
  return notAfter > now.getTime() && notAfter - now.getTime() <= NOTICE_MS;
}

/** Whoever issues a certificate for less than this has something that renews it. */
export function isLongLived({ notBefore, notAfter }: Certificate): boolean {
  return notAfter - notBefore > 3 * NOTICE_MS;
}

const leafOf = (material: Material | undefined): Certificate | undefined => contentOf(material)?.certificates[0];

export const clientCertificateProblems: Fact<Problem[]> = async (context) => {
  const state = (await context.get(credentials)).client.value;
  if (state?.kind === 'bootstraps') return awaited(context, state);
  if (state?.kind !== 'ready' || !state.certificate || state.kubeconfig.login) return [];
  const foreign = await notThisNode(context, state, state.certificate);
  return foreign ? [foreign] : ending(context, state, state.certificate);
};

async function awaited(context: FactContext, state: Extract<ClientState, { kind: 'bootstraps' }>): Promise<Problem[]> {
  const { reason, firstTime, kubeconfig } = state;
  // A kubelet that has never run has not asked yet.
  if (firstTime && reason.subject === 'kubeconfig') return [];
  const { kubelet } = await context.get(credentials);
  const problem: Problem = {
    cause: 'client-certificate-pending',
    summary: firstTime ? undefined : reason.dated ? `${reason.dated.label} has expired` : reason.text,
    message: `${reason.text}. The kubelet asks for a certificate with ${kubeconfig.path}, and is cut off from the cluster until that is granted.`,
    evidence: [...reason.evidence, { path: kubeconfig.path }],
    transient: firstTime || undefined,
    fix: clockHint(reason) + approval(kubelet),
  };
  return [await withRequest(context, 'client', problem, true)];
}

async function notThisNode(
  { get }: FactContext,
  { kubeconfig, stored }: Ready,
  { commonName = '', subject, issuer }: Certificate,
): Promise<Problem | undefined> {
  const certified = /^system:node:(.*)/.exec(commonName)?.[1];
  const name = (await get(optional(nodeName)))?.name;
  // An administrator's certificate names no node, and may register any.
  if (certified === undefined || name === undefined || /\bO=system:masters\b/.test(subject)) return undefined;
  const inGroup = /\bO=system:nodes\b/.test(subject);
  const { kubelet } = await get(credentials);
  const shared = {
    cause: 'client-certificate-not-this-node',
    evidence: [stored ? { path: stored } : kubeconfig.certificate?.source],
    observed: subject,
    expected: `O=system:nodes, CN=system:node:${name}`,
    transient: false,
    fix: `${stored ? `Move ${stored} aside. ` : ''}${renewal(kubelet, kubeconfig.path)}`,
  } as const;
  // The check of the node's name reports a host that was renamed after it joined.
  if (inGroup && certified !== name && !(await get(optional(certifiedName)))) {
    const message = `The API server will not let the kubelet act as ${name}, because its client certificate is for "${commonName}".`;
    return { ...shared, stops: 'cluster', message };
  }
  if (inGroup || issuer === subject) return undefined;
  const message =
    "The kubelet's client certificate is not in the group system:nodes, so the API server gives it no node's rights.";
  return { ...shared, message };
}

async function ending(context: FactContext, state: Ready, certificate: Certificate): Promise<Problem[]> {
  const { kubelet, now } = await context.get(credentials);
  const { kubeconfig, rotates, stored, mayBootstrap } = state;
  const evidence = [kubeconfig.certificate?.source];
  const own = leafOf(kubeconfig.certificate);
  if (!rotates) {
    if (!endsSoon(certificate, now)) return [];
    const message = `The client certificate of ${kubeconfig.path} expires on ${dateText(certificate.notAfter)}, and the kubelet does not rotate it.`;
    return [
      { cause: 'client-certificate-expiring', message, evidence, fix: howToSet(kubelet, 'rotateCertificates', true) },
    ];
  }
  if (stored && mayBootstrap && own && own.notAfter < certificate.notAfter && endsSoon(own, now)) {
    const message = `${kubeconfig.path} has a client certificate that expires on ${dateText(own.notAfter)}. The kubelet renews only ${stored}, and after that date sets this kubeconfig aside at its next start.`;
    return [{ cause: 'client-certificate-expiring', message, evidence, fix: useStored(kubeconfig, stored) }];
  }
  return overdue(context, 'client', stored ?? kubeconfig.path, certificate);
}

async function overdue(context: FactContext, purpose: Purpose, path: string, ends: Certificate): Promise<Problem[]> {
  const { kubelet, now } = await context.get(credentials);
  const { notBefore, notAfter } = ends;
  if (now.getTime() <= notBefore + (notAfter - notBefore) * RENEWED_BY) return [];
  if (context.host.live && ((await context.get(kubeletAgeMs)) ?? Number.POSITIVE_INFINITY) < RENEWAL_MS) return [];
  const problem: Problem = {
    cause: 'certificate-rotation-overdue',
    summary: `the kubelet's ${purpose} certificate has not been renewed`,
    message: `The ${purpose} certificate in ${path} ${notAfter < now.getTime() ? 'expired' : 'expires'} on ${dateText(notAfter)}, and the kubelet should have renewed it by now.`,
    evidence: [{ path }],
    fix: approval(kubelet),
  };
  return [await withRequest(context, purpose, problem)];
}

export const servingCertificateProblems: Fact<Problem[]> = async (context) => {
  const { kubelet, now, client, servingPair, awaitsServingPair } = await context.get(credentials);
  if (awaitsServingPair && client.value?.kind === 'ready') {
    const problem: Problem = {
      cause: 'serving-certificate-pending',
      message:
        'The kubelet gets its serving certificate from the cluster, and has none. Until it has, logs, exec and metrics of this node fail.',
      evidence: [kubelet.get('serverTLSBootstrap').source],
      transient: true,
      fix: approval(kubelet),
    };
    const asked = await withRequest(context, 'serving', problem);
    // Only a stored client certificate shows that the kubelet has run, and so has asked.
    return client.value.stored || asked.basis === 'both' ? [asked] : [];
  }
  const { paths = [], certificates: [leaf] = [], flaw, rotated, setting } = servingPair.value ?? {};
  const [path] = paths;
  if (!path || !leaf || flaw) return [];
  if (rotated) return overdue(context, 'serving', path, leaf);
  if (!endsSoon(leaf, now)) return [];
  return [
    {
      cause: 'serving-certificate-expiring',
      message: `${path} expires on ${dateText(leaf.notAfter)}, and the kubelet does not renew it. Calls to the kubelet that verify it will then fail.`,
      evidence: [{ path }],
      fix: setting
        ? `Put a new certificate and its key where ${setting} and its partner point, and restart the kubelet.`
        : {
            text: `Move ${listed(paths)} aside, and restart the kubelet, which makes a new pair.`,
            steps: [...paths.map((one) => move(one, `${one}.old`)), restart('kubelet')],
          },
    },
  ];
};

/** OKD renews its own authorities. */
export const authorityProblems: Fact<Problem[]> = async ({ get }) => {
  const { kubelet, now, client, clientAuthority } = await get(credentials);
  const trusted = client.value?.kind === 'ready' ? client.value.kubeconfig.authority : undefined;
  const bundles = [
    { label: trusted?.label, path: trusted?.path, source: trusted?.source, ...contentOf(trusted) },
    ...(clientAuthority.value?.paths ?? []).map((path) => ({
      ...clientAuthority.value,
      label: path,
      path,
      source: undefined,
    })),
  ];
  const found = bundles.flatMap(({ label, path, source, certificates = [] }) => {
    const [last] = certificates.toSorted((a, b) => b.notAfter - a.notAfter);
    if (kubelet.openshift || !last || !isLongLived(last) || !endsSoon(last, now)) return [];
    const message = `The CA in ${label} expires on ${dateText(last.notAfter)}, and nothing renews it. From then on the node and its cluster do not trust each other.`;
    return [{ cause: 'authority-expiring', message, evidence: [path ? { path } : source] } as const];
  });
  return found.slice(0, 1);
};
