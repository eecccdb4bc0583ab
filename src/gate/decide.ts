import type { Finding } from '../model/finding.ts';
import type { GateDecision, HostIdentity, Report } from '../model/report.ts';
import type { Settings } from '../model/settings.ts';

export const TRIAL_CHECK = 'trial-pod';

/** Warnings today, and failures of the kubelet once the node has booted again. */
const FAILS_AFTER_BOOT: readonly string[] = [
  'swap-on-at-boot',
  'kernel-defaults-differ-at-boot',
  'runtime-not-enabled',
];

export type NamedFinding = Finding & { id: string };

/** A failure that holds the kubelet once it has its second witness. One that the config opts in needs none. */
export type Suspect = NamedFinding & { optedIn: boolean };

/** The checks that hold only because the config says so. */
export function optedInBy({ pluginsMayHold, trialMayHold }: Settings): string[] {
  return [...pluginsMayHold, ...(trialMayHold ? [TRIAL_CHECK] : [])];
}

/** The gate stands before kubelet.service alone, and a wrapper that was not followed may mend any fault. */
function isBeyondGate({ wrapperUnfollowed, unguardedUnit, stage }: HostIdentity): boolean {
  return Boolean(wrapperUnfollowed ?? unguardedUnit) || stage === 'unmodelled';
}

export function suspectsOf({ host, checks }: Report, optedIn: readonly string[]): Suspect[] {
  if (isBeyondGate(host)) return [];
  return checks.flatMap(({ id, plugin, findings }) => {
    const needsOptIn = plugin === true || id === TRIAL_CHECK;
    if (needsOptIn && !optedIn.includes(id)) return [];
    return findings
      .filter(({ status, neverHolds }) => status === 'fail' && neverHolds === undefined)
      .filter(({ effect, basis }) => effect === 'kubelet' || (effect === 'pods' && (needsOptIn || basis !== 'seen')))
      .map((finding) => ({ ...finding, id, optedIn: needsOptIn }));
  });
}

/** Whether it holds without the kubelet having been tried. */
export function isConfirmed({ optedIn, effect, basis }: Suspect): boolean {
  return optedIn || (effect === 'pods' && basis === 'both');
}

/** What `enforce` mode will do with this node, should the real programs bear the report out. */
export function decideGate(report: Report, optedIn: readonly string[], warnOnly: readonly string[] = []): GateDecision {
  const suspects = suspectsOf(report, optedIn);
  const later = findingsOf(report).filter(
    ({ id, status, cause = '' }) =>
      status === 'warn' && FAILS_AFTER_BOOT.includes(cause) && !warnOnly.includes(id) && !isBeyondGate(report.host),
  );
  const holdingChecks = [...new Set([...suspects, ...later].map(({ id }) => id))];
  if (holdingChecks.length === 0) return { wouldHold: false, holdingChecks };
  // Where the look at the host itself ran out of time, pods may well be running.
  const serving = report.host.podsRunning === true || report.host.layout === 'unknown';
  const runtimeStillWorks =
    report.checks.some(({ id, status }) => id === TRIAL_CHECK && status === 'pass') &&
    suspects.every((one) => one.effect === 'pods' && !isConfirmed(one));
  return {
    wouldHold: true,
    holdingChecks,
    holdsAt: serving || runtimeStillWorks || suspects.length === 0 ? 'next-boot' : 'next-start',
  };
}

export function findingsOf({ checks }: Report): NamedFinding[] {
  return checks.flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })));
}

/** The same for as long as the cause is, even if figures in the text change. */
export function keyOf({ status, id, cause, summary, evidence }: NamedFinding): string {
  return [status, id, cause ?? summary, evidence[0]?.path, evidence[0]?.line].join(' ');
}
