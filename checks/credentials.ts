import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import type { ClientState, Unusable } from '../src/facts/cluster/client-state.ts';
import { type Credentials, credentials, type ServerFile } from '../src/facts/cluster/credentials.ts';
import type { Flaw } from '../src/facts/cluster/flaws.ts';
import { attempt } from '../src/facts/fact.ts';
import { dateText } from '../src/facts/system/certificates.ts';
import {
  authorityProblems,
  clientCertificateProblems,
  servingCertificateProblems,
} from '../src/faults/cluster/certificates.ts';
import {
  clientFix,
  clockHint,
  correction,
  culpritOf,
  cutOff,
  renewal,
  restoreAuthority,
} from '../src/faults/cluster/credential-fixes.ts';
import { loginPluginProblem } from '../src/faults/cluster/login-plugin.ts';
import { howToSetFlag } from '../src/faults/kubelet/edits.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { move, restart } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

const BY_THE_CLOCK = 'it depends on the clock, which may be set only later in the boot';

const needs = {
  found: credentials,
  plugin: attempt(loginPluginProblem),
  ofClient: clientCertificateProblems,
  ofServer: servingCertificateProblems,
  ofAuthority: authorityProblems,
};

export default defineCheck({
  id: 'credentials',
  title: "the kubelet's kubeconfig, certificates and keys can be used",
  needs,
  judge({ found, plugin, ofClient, ofServer, ofAuthority }) {
    const { client, clientAuthority, servingPair } = found;
    const blamed = client.value?.kind === 'unusable' ? client.value : undefined;
    const login = plugin.gap ? findingForGap(plugin.gap) : plugin.value;
    // The same CA file often serves both ways.
    const repeats = ({ flaw, stale }: ServerFile): boolean =>
      blamed?.flaw.path !== undefined && blamed.flaw.path === (flaw ?? stale)?.path && (blamed.exits || !flaw);
    return [
      ...(client.gap ? [findingForGap(client.gap)] : login ? [login] : judgeClient(client.value, found, ofClient)),
      ...[clientAuthority, servingPair].flatMap(({ value, gap }, at): Outcome[] => {
        if (gap) return [findingForGap(gap)];
        return value && !repeats(value) ? judgeServerFile(value, at === 0 ? 'client CA' : 'serving certificate') : [];
      }),
      ...ofServer,
      ...ofAuthority,
    ];
  },
});

/** Without the date, so that hosts with the same cause share it. */
function summaryOf({ text, dated }: Flaw): string {
  return dated ? `${dated.label} ${dated.expired ? 'has expired' : 'is not valid yet'}` : text;
}

function clientCause({ dated, subject }: Flaw): Problem['cause'] {
  if (dated && !dated.expired) return 'clock-behind';
  return dated && subject === 'pair' ? 'client-certificate-expired' : 'kubeconfig-unusable';
}

function judgeClient(state: ClientState, found: Credentials, problems: Problem[]): Outcome[] {
  const { kubelet } = found;
  if (state.kind === 'standalone') return judgeStandalone(found);
  if (state.kind === 'unusable') return [unusable(state, found)];
  const { path, flag } = state.kubeconfig;
  if (state.kind === 'doubtful') {
    const { flaw } = state;
    const risk = flaw.dated
      ? "Either this host's clock is behind, or the issuer's was ahead"
      : 'The kubelet will call the API server as nobody';
    const fix = flaw.dated
      ? "Correct this host's clock, or have the certificate issued again."
      : renewal(kubelet, path);
    return [
      {
        cause: clientCause(flaw),
        summary: summaryOf(flaw),
        message: `${flaw.text}. ${risk}.`,
        evidence: flaw.evidence,
        fix,
      },
    ];
  }
  if (problems.length > 0) return problems;
  if (state.kind === 'bootstraps')
    return [pass(`the kubelet will ask for its certificate with ${path}`, { evidence: [flag] })];
  const valid = state.certificate
    ? `, and its client certificate is valid until ${dateText(state.certificate.notAfter)}`
    : '';
  return [pass(`${path} loads${valid}`, { evidence: [flag] })];
}

function unusable(state: Unusable, { kubelet }: Credentials): Problem {
  const { flaw, fallback, exits, kubeconfig, unpassed } = state;
  const notGiven = unpassed ? `. It would get one with ${unpassed}, but is given no --bootstrap-kubeconfig` : '';
  const noWayOut = fallback ? `. It then turns to its bootstrap kubeconfig, but ${fallback.text}` : notGiven;
  return {
    ...cutOff(flaw.text + noWayOut, exits),
    cause: clientCause(culpritOf(state)),
    summary: summaryOf(culpritOf(state)),
    evidence: [...flaw.evidence, ...(fallback?.evidence ?? []), flaw.missing ? kubeconfig.flag : undefined],
    neverHolds: flaw.dated && BY_THE_CLOCK,
    fix: unpassed ? howToSetFlag(kubelet, 'bootstrap-kubeconfig', unpassed) : clientFix(kubelet, state),
  };
}

function judgeStandalone({ webhooks, kubelet }: Credentials): Outcome[] {
  if (webhooks.length === 0) return [pass('the kubelet is standalone, and needs no kubeconfig')];
  const byDefault = webhooks.some(({ source }) => !source) ? ' With --config, webhooks are the default.' : '';
  const start = kubelet.launch.args.at(-1)?.source;
  const where = listed([...new Set(webhooks.map(({ source }) => source?.path ?? kubelet.configFile ?? 'its config'))]);
  const settings = listed(webhooks.map(({ key, without }) => `${key}: ${without}`));
  return [
    {
      stops: 'kubelet',
      cause: 'webhook-needs-kubeconfig',
      summary: 'webhook authentication or authorization without --kubeconfig',
      message: `The kubelet will exit with "no client provided": ${listed(webhooks.map(({ key, value }) => `${key} is ${value}`))}, which needs an API server, and it is given no --kubeconfig.${byDefault}`,
      evidence: [...webhooks.map(({ source }) => source ?? { path: kubelet.configFile ?? '' }), start],
      fix: {
        text: `If this node belongs to a cluster, put --kubeconfig back on the kubelet's command line${start ? ` in ${place(start)}` : ''}. Then run systemctl daemon-reload, and restart the kubelet.`,
        alternatives: [
          `To run it standalone, set ${settings} in ${where}, which lets every caller that it admits do anything.`,
        ],
      },
    },
  ];
}

function judgeServerFile({ setting, paths, flaw, stale }: ServerFile, what: string): Problem[] {
  const wrong = flaw ?? stale;
  if (!wrong) return [];
  const isAuthority = wrong.subject === 'authority';
  const text = setting
    ? (correction(wrong) ??
      (isAuthority
        ? restoreAuthority(wrong)
        : `Put a valid certificate and its own key where ${setting} and its partner point.`))
    : `Move ${listed(paths)} aside, and restart the kubelet, which gets a new pair.`;
  const present = paths.filter((path) => !(wrong.missing && wrong.path === path));
  const subject = `its ${what}${setting ? ` (${setting})` : ''}`;
  return [
    {
      cause: isAuthority ? 'client-ca-unusable' : 'serving-certificate-unusable',
      stops: flaw && 'kubelet',
      summary: summaryOf(wrong),
      message: flaw
        ? `The kubelet will exit, as it cannot load ${subject}: ${flaw.text}.`
        : `The kubelet starts, but ${subject} is out of date: ${wrong.text}. Calls to the kubelet that verify it, such as kubectl logs or metrics, fail.`,
      evidence: wrong.evidence,
      fix: {
        text: clockHint(wrong) + text,
        steps: setting ? undefined : [...present.map((path) => move(path, `${path}.old`)), restart('kubelet')],
      },
    },
  ];
}
