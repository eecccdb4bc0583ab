import type { Finding } from '../model/finding.ts';
import type { GateDecision, Report } from '../model/report.ts';
import type { Mode } from '../model/settings.ts';

/** Only `start`, the run before the kubelet, can hold it. `early` comes before OKD pulls its release image. */
export type Occasion = 'start' | 'early' | 'recheck';

export interface GateReport extends Report {
  gate: GateDecision & { mode: Mode; occasion: Occasion; held: boolean };
}

/** `heldAlready`: the last start was held, which a recheck goes on reporting while the fault lasts. */
export function gateReport(report: Report, mode: Mode, occasion: Occasion, heldAlready: boolean): GateReport {
  const { wouldHold, holdingChecks } = report.gate ?? { wouldHold: false, holdingChecks: [] };
  const held = wouldHold && mode === 'enforce' && (occasion === 'start' || (occasion === 'recheck' && heldAlready));
  return { ...report, gate: { wouldHold, holdingChecks, mode, occasion, held } };
}

export type NamedFinding = Finding & { id: string };

/** The failures, with those of the checks that hold the kubelet first. */
export function failuresOf(report: GateReport): NamedFinding[] {
  const rank = ({ id }: NamedFinding): number => (report.gate.holdingChecks.includes(id) ? 0 : 1);
  return findingsOf(report)
    .filter(({ status }) => status === 'fail')
    .sort((a, b) => rank(a) - rank(b));
}

export function findingsOf({ checks }: Report): NamedFinding[] {
  return checks.flatMap(({ id, findings }) => findings.map((finding) => ({ id, ...finding })));
}
