import type { Report } from '../model/report.ts';
import type { Settings } from '../model/settings.ts';
import { findingsOf, isConfirmed, keyOf, optedInBy, suspectsOf } from './decide.ts';

/** A kubelet that is held for having failed gets another try this long after its last one. */
export const NEXT_TRY_MS = 15_000;

/** What the gate did with a start, and why. */
export type Action =
  | 'held'
  /** No failure that could hold, or `report` mode. */
  | 'passed'
  | 'pods-running'
  /** The kubelet is predicted to exit, and is let show it. */
  | 'trying'
  /** No pod is predicted to start, and the runtime has not said so too. */
  | 'unconfirmed'
  /** No start was waiting for the verdict. */
  | 'not-asked';

/** One start of the kubelet. Times are milliseconds since boot: the wall clock may jump. */
export interface Start {
  /** systemd's InvocationID. */
  invocation: string;
  at: number;
  action: Action;
  /** The keys of the failures by which the kubelet should exit. */
  predictedExits: string[];
  /** When the kubelet was last let try, and in spite of which failures. */
  tried?: { at: number; despite: string[] };
  /** When the hold ends, even if nothing is fixed. */
  heldUntil?: number;
  /** Answers from the network were not waited for. */
  hurried?: boolean;
  stayedUp?: boolean;
}

export interface Circumstances {
  invocation: string;
  now: number;
  previous?: Start;
  /** The kubelet's own program has failed since it was last let start. */
  exited: boolean;
}

/** A hold needs two witnesses: the report, and the kubelet or the runtime itself. */
export function decideStart(report: Report, settings: Settings, circumstances: Circumstances): Start {
  const { invocation, now, previous, exited } = circumstances;
  const predictedExits = findingsOf(report)
    .filter(({ status, effect }) => status === 'fail' && effect === 'kubelet')
    .map(keyOf);
  const start = { invocation, at: now, predictedExits };
  const suspects = suspectsOf(report, optedInBy(settings));
  if (settings.mode !== 'enforce' || suspects.length === 0) return { ...start, action: 'passed' };
  if (report.host.podsRunning !== false) return { ...start, action: 'pods-running' };
  if (suspects.some(isConfirmed)) return { ...start, action: 'held' };

  const exits = suspects.filter(({ effect }) => effect === 'kubelet').map(keyOf);
  if (exits.length === 0) return { ...start, action: 'unconfirmed' };
  const tried = previous?.tried;
  // An exit under other faults than today's bears none of these out.
  if (exited && tried && now < tried.at + NEXT_TRY_MS && exits.some((key) => tried.despite.includes(key)))
    return { ...start, action: 'held', tried, heldUntil: tried.at + NEXT_TRY_MS };
  return { ...start, action: 'trying', tried: { at: now, despite: exits } };
}
