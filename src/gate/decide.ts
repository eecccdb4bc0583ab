import type { Finding } from '../model/finding.ts';
import type { GateDecision, Report } from '../model/report.ts';

/** Whether `enforce` mode holds the kubelet on this report. */
export function decideGate({ host, checks }: Report, pluginsMayHold: readonly string[]): GateDecision {
  // Where the look at the host itself ran out of time, pods may well be running.
  const noPodRuns = host.podsRunning !== true && host.layout !== 'unknown';
  const holds = ({ status, effect, neverHolds }: Finding): boolean =>
    status === 'fail' &&
    neverHolds === undefined &&
    !host.wrapperUnfollowed &&
    (effect === 'kubelet' || (effect === 'pods' && noPodRuns));
  const holdingChecks = checks
    .filter(({ id, plugin, findings }) => (!plugin || pluginsMayHold.includes(id)) && findings.some(holds))
    .map(({ id }) => id);
  return { wouldHold: holdingChecks.length > 0, holdingChecks };
}
