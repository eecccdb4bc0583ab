import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { changedSince, pathsIn } from '../../facts/node/last-run.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { unitState } from '../../facts/systemd/state.ts';
import { type Blocker, unitBlockers } from '../../host/probes/unit-blockers.ts';
import { type Journal, unitJournal } from '../../host/probes/unit-journal.ts';
import { CAUSES } from '../../model/causes/index.ts';
import { restart, systemctl } from '../../model/fix.ts';
import type { Observed, Prediction } from '../../model/observation.ts';
import type { Problem } from '../../model/problem.ts';
import { counted, listed } from '../../model/text.ts';
import { journalOf, ONLY_LOGGED } from '../journal/exit.ts';

const SLOW_MS = 30_000;
/** systemd's own default limit for a start. */
const HUNG_MS = 90_000;
/** For a unit that still reports progress, or that systemd will give up by itself. */
const SURELY_HUNG_MS = 600_000;
const QUIET_MS = 60_000;
const MOST_REPORTED = 5;
/** They fetch an OS image, which takes as long as it takes. release-pivot judges them. */
const PIVOT_UNIT = /^(?:machine-config-daemon|release-image|node-image)-?/;
const OKD_NETWORK_UNIT = /^(?:ovs-configuration|nodeip-configuration|nmstate|wait-for-node-ip)/;

/** The units that a kubelet which does not run has waited for in vain, or still waits for. */
export const blockingUnits: Fact<Observed<Problem>[]> = async (context) => {
  const { host, get } = context;
  const name = await get(kubeletUnit);
  const kubelet = await get(optional(unitState(name)));
  if (kubelet?.load !== 'loaded' || !['inactive', 'failed'].includes(kubelet.active)) return [];
  const blockers = (await get(optional(() => host.probe(unitBlockers, name)))) ?? [];
  const runtimeUnit = (await get(optional(runtime)))?.unit;
  const ours = blockers
    .filter(({ unit }) => !PIVOT_UNIT.test(unit))
    .filter(({ unit, state, waitedMs }) => (state === 'starting' ? waitedMs >= SLOW_MS : unit !== runtimeUnit))
    .toSorted((a, b) => Number(b.required) - Number(a.required))
    .slice(0, MOST_REPORTED);
  return Promise.all(ours.map((blocker) => problemOf(context, blocker)));
};

async function problemOf({ host, get }: FactContext, blocker: Blocker): Promise<Observed<Problem>> {
  const { unit, state, through, files, sinceMs } = blocker;
  const question = { units: [unit], sinceMs: state === 'starting' ? sinceMs : undefined };
  const journal: Journal = (await get(optional(() => host.probe(unitJournal, question)))) ?? { causes: [] };
  const known = journal.causes.find(({ vague, cause }) => !vague && cause in CAUSES);
  const text = journal.fatal ?? known?.text ?? journal.error ?? journal.lastLine;
  const line = { path: journalOf(unit), text };
  const way = through.length > 0 ? `, through ${listed(through)},` : '';
  const changed = changedSince(host, [...files, `/etc/systemd/system/${unit}.d`, ...pathsIn(text ?? '')], journal.at);
  const quietMs = host.now().getTime() - (journal.at ?? 0);
  const problem = state === 'starting' ? hung(blocker, way, journal, quietMs) : failed(blocker, way, changed);
  const remedy = known ? CAUSES[known.cause].fix : `Remove the cause, which ${journalOf(unit)} shows.`;
  const isOfUnit = ({ path }: { path: string }): boolean => [unit, line.path, files[0]].includes(path);
  const explainedBy = ({ finding }: Prediction): boolean =>
    finding.evidence.some(isOfUnit) || (known !== undefined && finding.cause === known.cause);
  return {
    fix: `${remedy} Then restart ${unit}, and start the kubelet.`,
    ...problem,
    cause: OKD_NETWORK_UNIT.test(unit) ? 'network-unit-failed' : problem.cause,
    summary: known ? `${problem.summary}: ${known.summary}` : problem.summary,
    message: text ? `${problem.message} It last said: ${text}` : problem.message,
    basis: 'seen',
    evidence: [files[0] ? { path: files[0] } : undefined, text ? line : undefined],
    neverHolds: ONLY_LOGGED,
    observations: problem.stops ? [{ kind: 'logged', line, explainedBy }] : [],
  };
}

function failed({ unit, state, required, result }: Blocker, way: string, changed?: string): Problem {
  const cause = 'required-unit-failed';
  if (state === 'absent') {
    return {
      cause,
      stops: 'kubelet',
      summary: `the kubelet requires ${unit}, which is not there`,
      message: `The kubelet cannot start: it requires${way} the device ${unit}.`,
      fix: 'Attach the device, or correct its line in /etc/fstab and run systemctl daemon-reload. Then start the kubelet.',
    };
  }
  const summary = `the kubelet ${required ? 'requires' : 'starts after'} ${unit}, which has failed`;
  if (!required)
    return { cause, summary, message: `The kubelet will start${way} without what ${unit} sets up (${result}).` };
  if (!changed) {
    const message = `The kubelet cannot start: it requires${way} ${unit}, which has failed (${result}).`;
    return { cause, stops: 'kubelet', summary, message };
  }
  return {
    cause,
    summary,
    message: `The kubelet requires${way} ${unit}, which failed (${result}). Since then ${changed} has changed.`,
    fix: { text: 'Try them again.', steps: [systemctl('reset-failed', unit), restart(unit), restart('kubelet')] },
  };
}

function hung({ unit, waitedMs, timesOut }: Blocker, way: string, journal: Journal, quietMs: number): Problem {
  const isStuck =
    quietMs >= QUIET_MS || journal.repeats || (journal.error !== undefined && journal.error === journal.lastLine);
  const hangs = waitedMs >= (isStuck && !timesOut ? HUNG_MS : SURELY_HUNG_MS);
  const time =
    waitedMs < 120_000 ? `${Math.floor(waitedMs / 1000)} s` : counted(Math.floor(waitedMs / 60_000), 'minute');
  return {
    cause: 'required-unit-hangs',
    stops: hangs ? 'kubelet' : undefined,
    summary: `the kubelet waits for ${unit}, which ${hangs ? 'hangs' : 'is slow to start'}`,
    message: `The kubelet does not start: it waits${way} for ${unit}, which has been starting for ${time}.`,
    transient: true,
  };
}
