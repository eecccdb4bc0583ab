import { type Fact, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { runOf } from '../../facts/kubelet/running.ts';
import { changedSince, pathsIn } from '../../facts/node/last-run.ts';
import { podNetwork } from '../../facts/runtime/cni.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { type LoggedCause, unitJournal } from '../../host/probes/unit-journal.ts';
import { CAUSES, type CauseId } from '../../model/causes/index.ts';
import type { Observed } from '../../model/observation.ts';
import type { Problem } from '../../model/problem.ts';
import { ONLY_LOGGED } from './exit.ts';

/** The kubelet tries a sandbox or its API server again well within this time, so an older line is of a fault that is over. */
const RECENT_MS = 45_000;
/** A pull that times out takes longer. */
const RECENT_PULL_MS = 330_000;
/** While a node comes up, its network, its add-on's pod and its API server are missing for up to about this long. */
const STARTING_MS = 120_000;
const COMES_LATE = ['cni', 'registries', 'runtime-health', 'kubelet-health', 'disk'];
/** The runtime is asked about the first, and the others are normal or no fault of the node. */
const LEFT_OUT: readonly CauseId[] = [
  'cni-config-missing',
  'workload-image-pull-fails',
  'runtime-handler-unknown',
  'sandboxes-restart',
];

/**
 * The faults that a running kubelet and its runtime keep logging. The gate decides while no kubelet runs, so none of
 * them can be its second witness.
 */
export const standingFaults: Fact<Observed<Problem>[]> = async ({ host, get }) => {
  const [kubelet, chosen] = await Promise.all([get(runOf(await get(kubeletUnit))), get(optional(runtime))]);
  if (!kubelet.since) return [];
  const daemon = chosen && (await get(optional(runOf(chosen.unit))));
  const units = [await get(kubeletUnit), ...(chosen ? [chosen.unit] : [])];
  const sinceMs = Math.floor(Math.max(kubelet.startedAfterBoot, daemon?.startedAfterBoot ?? 0) / 1000);
  const { causes } = await host.probe(unitJournal, { units, sinceMs });

  const network = await get(optional(podNetwork));
  const networkFiles = network
    ? [network.directories.configs, ...network.directories.plugins].map(({ value }) => value)
    : [];
  const stands = ({ cause, effect, vague, at, lastedMs, text }: LoggedCause): boolean => {
    if (!(cause in CAUSES) || effect === 'kubelet' || LEFT_OUT.includes(cause)) return false;
    if ((effect === 'cluster' || vague) && lastedMs < STARTING_MS) return false;
    const { check } = CAUSES[cause];
    if (host.now().getTime() - at > (check === 'registries' ? RECENT_PULL_MS : RECENT_MS)) return false;
    const ofNetwork = check === 'cni' ? [...networkFiles, ...(network?.files ?? []).map(({ path }) => path)] : [];
    const named = pathsIn(text).filter((path) => !/^\/(?:var\/)?run\b/.test(path));
    return !changedSince(host, [...ofNetwork, ...named], at);
  };
  return causes.filter(stands).map((logged) => problemOf(logged, `journalctl -u ${units.join(' -u ')}`));
};

function problemOf({ cause, summary, status, effect, text, lastedMs }: LoggedCause, path: string): Observed<Problem> {
  const { check } = CAUSES[cause];
  const mayPass = lastedMs < STARTING_MS && (COMES_LATE.includes(check) || /pull/i.test(text));
  const line = { path, text };
  return {
    cause,
    summary,
    stops: status === 'fail' && !mayPass ? effect : undefined,
    basis: 'seen',
    message: `The kubelet runs, and ${effect === 'pods' ? 'a pod cannot start' : 'cannot work with its cluster'}.${mayPass ? ' So far this has been brief, as it may be while a node comes up.' : ''}`,
    observed: text,
    evidence: [line],
    transient: true,
    neverHolds: ONLY_LOGGED,
    observations: [
      {
        kind: 'logged',
        line,
        explainedBy: (one) =>
          one.finding.effect === effect && (one.check === check || isPullOfPause(one.finding.cause)),
        followsFrom: (one) => one.finding.effect === effect,
      },
    ],
  };

  function isPullOfPause(other: string | undefined): boolean {
    return other === 'pause-image-pull-fails' && /sandbox/i.test(text) && /pull/i.test(text);
  }
}
