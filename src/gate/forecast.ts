import { type Evidence, place } from '../model/evidence.ts';
import { printable } from '../model/text.ts';
import { findingsOf } from './decide.ts';
import { findingLine } from './messages.ts';
import { failuresOf, type GateReport } from './outcome.ts';

export const OFF_SWITCH = '/etc/kubelet-preflight/off';

/** What keeps an installed gate from acting on its verdict. */
export interface Hindrances {
  off: boolean;
  /** There is no kubelet.service to pull the gate in. */
  noKubelet: boolean;
  /** An empty `ExecStartPre=` that comes after the gate's drop-in. */
  reset?: Evidence;
}

/** What the gate will do at the kubelet's next start, and at the next boot. */
export function forecastLines(report: GateReport, { off, noKubelet, reset }: Hindrances): string[] {
  const failures = failuresOf(report);
  const later = findingsOf(report).filter(
    ({ id, status }) => status === 'warn' && report.gate.holdingChecks.includes(id),
  );
  const lines = [...failures, ...later].map(findingLine);
  if (off) lines.push(`The gate is off for as long as ${OFF_SWITCH} exists.`);
  const { unguardedUnit, stage, layout } = report.host;
  const other = unguardedUnit ?? (stage === 'unmodelled' ? `the ${layout} setup` : undefined);
  if (other) lines.push(`The kubelet is run by ${printable(other)}, and the gate runs only before kubelet.service.`);
  else if (noKubelet) lines.push('This host has no kubelet.service, and the gate runs only before that unit.');
  if (reset) {
    lines.push(
      `The gate cannot hold this kubelet: the empty ExecStartPre= at ${printable(place(reset))} removes its hold. Give that file a name that sorts before zz-, or remove the line.`,
    );
  }
  return [...lines, outlook(report, off || reset !== undefined)];
}

function outlook({ gate: { mode, wouldHold, holdsAt } }: GateReport, hindered: boolean): string {
  if (!wouldHold) {
    const where = mode === 'report' ? ' in enforce mode' : '';
    return `The mode is ${mode}. This node would not be held${where}, now or at its next boot.`;
  }
  const opening =
    mode === 'enforce' ? 'The mode is enforce:' : 'The mode is report, so nothing is held. In enforce mode';
  const when = holdsAt === 'next-boot' ? 'its next boot' : "the kubelet's next start or the next boot";
  return `${opening} this node would${hindered ? ' otherwise' : ''} be held at ${when}, if the kubelet or the runtime confirms the fault.`;
}
