import type { GateDecision, Report } from '../model/report.ts';
import type { Mode, Settings } from '../model/settings.ts';
import { decideGate, findingsOf, type NamedFinding, optedInBy } from './decide.ts';
import { withDisproof } from './disproof.ts';
import type { Action, Start } from './start.ts';

/** Only `start`, the run before the kubelet, can hold it. `early` comes before OKD pulls its release image. */
export type Occasion = 'start' | 'early' | 'recheck';

export interface GateReport extends Report {
  gate: GateDecision & {
    mode: Mode;
    occasion: Occasion;
    held: boolean;
    action: Action;
    /** The checks by which the kubelet should have exited, though it has stayed up. */
    disproved?: string[];
  };
}

/** `start` is the kubelet's present one, if the gate was asked about it. */
export function gateReport(judged: Report, settings: Settings, occasion: Occasion, start?: Start): GateReport {
  const { report, disproved } = withDisproof(judged, start?.stayedUp ? start.predictedExits : []);
  const action = start?.action ?? 'not-asked';
  return {
    ...report,
    gate: {
      ...decideGate(report, optedInBy(settings), settings.warnOnly),
      mode: settings.mode,
      occasion,
      held: action === 'held',
      action,
      ...(disproved.length > 0 && { disproved }),
    },
  };
}

/** The failures, with those of the checks that hold the kubelet first. */
export function failuresOf(report: GateReport): NamedFinding[] {
  const rank = ({ id }: NamedFinding): number => (report.gate.holdingChecks.includes(id) ? 0 : 1);
  return findingsOf(report)
    .filter(({ status }) => status === 'fail')
    .sort((a, b) => rank(a) - rank(b));
}
