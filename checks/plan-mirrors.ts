import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { OUTCOME_TEXT } from '../src/facts/cluster/visit.ts';
import { type Plan, plan } from '../src/facts/plan/plan.ts';
import { type MirrorReview, mirrorReviews } from '../src/facts/plan/services.ts';
import { judgeLookup } from '../src/faults/dns/lookup.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { fixOf } from '../src/model/problem.ts';
import { counted } from '../src/model/text.ts';

const NO_PULL = 'so the hosts cannot pull the release from it';

export default defineCheck({
  id: 'plan-mirrors',
  title: 'each mirror registry resolves, connects and is trusted by additionalTrustBundle',
  scope: 'plan',
  needs: { plan, mirrors: mirrorReviews },
  judge({ plan, mirrors }) {
    const { trustBundle: bundle } = plan;
    if (bundle?.certificates.length === 0) {
      // That no mirror is trusted only follows from it.
      const others = mirrors.filter(({ distrust }) => distrust?.kind !== 'authority');
      return [emptyBundle(bundle), ...others.map((mirror) => judgeMirror(mirror, plan))];
    }
    const held = pass(`additionalTrustBundle holds ${counted(bundle?.certificates.length ?? 0, 'certificate')}`);
    return orElse(
      mirrors.map((mirror) => judgeMirror(mirror, plan)),
      held,
    );
  },
});

function emptyBundle({ oddity, source }: NonNullable<Plan['trustBundle']>): Outcome {
  return {
    cause: 'trust-bundle-empty',
    stops: 'cluster',
    message: `additionalTrustBundle ${oddity ?? 'holds no certificate that can be parsed'}, so the installer will refuse it.`,
    evidence: [source],
    transient: false,
  };
}

function judgeMirror(mirror: MirrorReview, plan: Plan): Outcome {
  const { registry, source, lookup, contact, pinned, proxied, inPullSecret } = mirror;
  const problem = unreachable(mirror) ?? untrusted(mirror, plan);
  if (problem && proxied && !mirror.distrust)
    return { ...problem, message: `${problem.message} The cluster's proxy may reach it all the same.` };
  if (problem) return { ...problem, stops: 'cluster' } satisfies Problem;
  if (pinned) {
    return {
      cause: 'registry-name-unknown',
      summary: `the mirror ${registry} is resolved by this machine's hosts file`,
      message: `${lookup.name} ${lookup.outcome}, which the cluster's hosts do not have.`,
      evidence: [source, ...lookup.evidence],
      fix: `Make sure that DNS has a record for ${lookup.name}.`,
    };
  }
  if (contact?.status === 401 && !inPullSecret) {
    return {
      cause: 'registry-login-missing',
      summary: `pullSecret has no entry for ${registry}`,
      message: `${registry} asks for a login, and pullSecret has none for it. Only public repositories can be pulled.`,
      evidence: [source],
      fix: `Add "${registry}", spelt just so, under auths in pullSecret.`,
    };
  }
  const by = contact?.publiclyTrusted ? 'a public authority' : 'additionalTrustBundle';
  return pass(`${registry} resolves, connects and is trusted through ${by}`, { evidence: [source] });
}

function unreachable({ registry, source, lookup, contact }: MirrorReview): Problem | undefined {
  if (contact?.outcome === 'served') return undefined;
  if (!contact) {
    const { problem } = judgeLookup(lookup);
    return {
      cause: 'registry-name-unknown',
      summary: `the mirror ${registry} does not resolve`,
      message: `${registry} does not resolve, ${NO_PULL}. ${problem?.message ?? ''}`,
      evidence: [source, ...(problem?.evidence ?? [])],
      fix: problem ? fixOf(problem) : 'Add a record for it.',
    };
  }
  return {
    cause: contact.outcome === 'not-tls' ? 'registry-not-tls' : 'registry-unreachable',
    summary: `the mirror ${registry} ${OUTCOME_TEXT[contact.outcome]}`,
    message: `${registry} resolves to ${contact.address}, and ${OUTCOME_TEXT[contact.outcome]}, ${NO_PULL}.`,
    evidence: [source],
    fix: `Start the registry at ${contact.address} with TLS, and open its port in the firewall. A mirror without a port is asked on 443.`,
  };
}

function untrusted(
  { registry, source, lookup, distrust }: MirrorReview,
  { path, trustBundle }: Plan,
): Problem | undefined {
  if (!distrust) return undefined;
  const fix =
    distrust.kind === 'authority'
      ? `Add the CA that signed it to additionalTrustBundle in ${path}.`
      : `Give the registry a current certificate with ${lookup.name} among its subject alternative names.`;
  return {
    cause:
      distrust.kind === 'authority'
        ? 'registry-untrusted'
        : distrust.kind === 'name'
          ? 'registry-certificate-wrong-name'
          : 'registry-certificate-expired',
    summary: `the mirror ${registry} is not trusted`,
    message: `The certificate of ${registry} ${distrust.text}, ${NO_PULL}.`,
    evidence: [source, trustBundle?.source],
    fix,
    transient: false,
  };
}
