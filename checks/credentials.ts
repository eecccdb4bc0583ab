import { defineCheck, findingForGap } from '../src/facts/check.ts';
import type { ClientState, Unusable } from '../src/facts/cluster/client-state.ts';
import { type Credentials, credentials, type ServerFile } from '../src/facts/cluster/credentials.ts';
import type { Flaw } from '../src/facts/cluster/flaws.ts';
import {
  approval,
  clientRemedy,
  clockHint,
  culpritOf,
  RESTART,
  renewal,
  restoreAuthority,
} from '../src/facts/cluster/remedies.ts';
import type { Layout } from '../src/facts/installer/layout.ts';
import { dateText } from '../src/facts/system/certificates.ts';
import { place } from '../src/model/evidence.ts';
import { type Finding, fail, pass, warn } from '../src/model/finding.ts';
import { listed, shellQuote } from '../src/model/text.ts';

const BY_THE_CLOCK = 'it depends on the clock, which may be set only later in the boot';
const SOON_MS = 7 * 86_400_000;

export default defineCheck({
  id: 'credentials',
  title: "the kubelet's kubeconfig, certificates and keys can be used",
  needs: { found: credentials },
  judge({ found }) {
    const { client, clientAuthority, servingPair } = found;
    const blamed = client.value?.kind === 'unusable' ? client.value : undefined;
    // The same CA file often serves both ways.
    const repeats = ({ flaw, stale }: ServerFile): boolean =>
      blamed?.flaw.path !== undefined && blamed.flaw.path === (flaw ?? stale)?.path && (blamed.exits || !flaw);
    return [
      ...(client.gap ? [findingForGap(client.gap)] : judgeClient(client.value, found)),
      ...[clientAuthority, servingPair].flatMap(({ value, gap }, at) => {
        if (gap) return [findingForGap(gap)];
        return value && !repeats(value) ? judgeServerFile(value, at === 0 ? 'client CA' : 'serving certificate') : [];
      }),
    ];
  },
});

/** Without the date, so that hosts with the same cause share it. */
function summaryOf({ text, dated }: Flaw): string {
  return dated ? text.replace(/expired on .*/, 'has expired').replace(/valid before .*/, 'valid yet') : text;
}

function judgeClient(state: ClientState, found: Credentials): Finding[] {
  const { layout } = found.kubelet;
  if (state.kind === 'standalone') return judgeStandalone(found);
  if (state.kind === 'unusable') return [unusable(state, layout)];
  const { path, flag } = state.kubeconfig;
  if (state.kind === 'doubtful') {
    const { flaw } = state;
    const risk = flaw.dated
      ? "Either this host's clock is behind, or the issuer's was ahead"
      : 'The kubelet will call the API server as nobody';
    const fix = flaw.dated ? "Correct this host's clock, or have the certificate issued again." : renewal(layout, path);
    return [warn({ summary: summaryOf(flaw), message: `${flaw.text}. ${risk}.`, evidence: flaw.evidence, fix })];
  }
  if (state.kind === 'bootstraps') {
    const { reason, firstTime } = state;
    if (firstTime) return [pass(`the kubelet will ask for its certificate with ${path}`, { evidence: [flag] })];
    const message = `${reason.text}. The kubelet will ask for a new certificate with ${path}, and is cut off from the cluster until that is granted.`;
    const fix = clockHint(reason) + approval(layout);
    return [warn({ summary: summaryOf(reason), message, evidence: [...reason.evidence, { path }], fix })];
  }
  const { certificate, rotates } = state;
  if (!certificate) return [pass(`${path} loads`, { evidence: [flag] })];
  const end = dateText(certificate.notAfter);
  if (rotates || certificate.notAfter - found.now.getTime() > SOON_MS)
    return [pass(`${path} loads, and its client certificate is valid until ${end}`, { evidence: [flag] })];
  return [
    warn({
      summary: 'the client certificate expires within a week',
      message: `The client certificate of ${path} expires on ${end}, and the kubelet does not rotate it.`,
      evidence: [state.kubeconfig.certificate?.source],
      ...found.kubelet.howToSet('rotateCertificates', true),
    }),
  ];
}

function unusable(state: Unusable, layout: Layout): Finding {
  const { flaw, fallback, exits, kubeconfig } = state;
  const outcome = exits
    ? 'The kubelet will exit at start'
    : 'The kubelet will start, but cannot log in to its API server';
  const noWayOut = fallback ? ` It then turns to its bootstrap kubeconfig, but ${fallback.text}.` : '';
  return fail({
    effect: exits ? 'kubelet' : 'cluster',
    summary: summaryOf(culpritOf(state)),
    message: `${outcome}, because ${flaw.text}.${noWayOut}`,
    evidence: [...flaw.evidence, ...(fallback?.evidence ?? []), flaw.missing ? kubeconfig.flag : undefined],
    neverHolds: flaw.dated && BY_THE_CLOCK,
    transient: false,
    ...clientRemedy(layout, state),
  });
}

function judgeStandalone({ webhooks, kubelet }: Credentials): Finding[] {
  if (webhooks.length === 0) return [pass('the kubelet is standalone, and needs no kubeconfig')];
  const byDefault = webhooks.some(({ source }) => !source) ? ' With --config, webhooks are the default.' : '';
  const start = kubelet.launch.args.at(-1)?.source;
  const where = listed([...new Set(webhooks.map(({ source }) => source?.path ?? kubelet.configFile ?? 'its config'))]);
  const settings = listed(webhooks.map(({ key, without }) => `${key}: ${without}`));
  return [
    fail({
      effect: 'kubelet',
      summary: 'webhook authentication or authorization without --kubeconfig',
      message: `The kubelet will exit with "no client provided": ${listed(webhooks.map(({ key, value }) => `${key} is ${value}`))}, which needs an API server, and it is given no --kubeconfig.${byDefault}`,
      evidence: [...webhooks.map(({ source }) => source ?? { path: kubelet.configFile ?? '' }), start],
      fix: `If this node belongs to a cluster, put --kubeconfig back on the kubelet's command line${start ? ` in ${place(start)}` : ''}. To run it standalone, set ${settings} in ${where}, which lets every caller that it admits do anything. Then run systemctl daemon-reload, and restart the kubelet.`,
    }),
  ];
}

function judgeServerFile({ setting, paths, flaw, stale }: ServerFile, what: string): Finding[] {
  const cause = flaw ?? stale;
  if (!cause) return [];
  const remedy = setting
    ? {
        fix:
          cause.fix ??
          (cause.subject === 'authority'
            ? restoreAuthority(cause)
            : `Put a valid certificate and its own key where ${setting} and its partner point.`),
      }
    : {
        fix: `Remove ${listed(paths)}, and restart the kubelet, which gets a new pair.`,
        commands: [`rm -f ${paths.map(shellQuote).join(' ')}`, RESTART],
      };
  const problem = { summary: summaryOf(cause), evidence: cause.evidence, ...remedy };
  const subject = `its ${what}${setting ? ` (${setting})` : ''}`;
  if (flaw)
    return [
      fail({
        ...problem,
        effect: 'kubelet',
        message: `The kubelet will exit, as it cannot load ${subject}: ${flaw.text}.`,
      }),
    ];
  const message = `The kubelet starts, but ${subject} is out of date: ${cause.text}. Calls to the kubelet that verify it, such as kubectl logs or metrics, fail.`;
  return [warn({ ...problem, message, fix: clockHint(cause) + remedy.fix })];
}
