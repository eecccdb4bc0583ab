import type { Finding } from '../model/finding.ts';
import type { GateDecision, Report } from '../model/report.ts';

/** Whether `enforce` mode holds the kubelet on this report. */
export function decideGate({ host, checks }: Report, pluginsMayHold: readonly string[]): GateDecision {
  const holds = ({ status, effect, neverHolds }: Finding): boolean =>
    status === 'fail' &&
    neverHolds === undefined &&
    (effect === 'kubelet' || (effect === 'pods' && host.podsRunning !== true));
  const holdingChecks = checks
    .filter(({ id, plugin, findings }) => (!plugin || pluginsMayHold.includes(id)) && findings.some(holds))
    .map(({ id }) => id);
  return { wouldHold: holdingChecks.length > 0, holdingChecks };
}
