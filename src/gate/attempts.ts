import type { Report } from '../model/report.ts';
import { isConfirmed, suspectsOf, TRIAL_CHECK } from './decide.ts';
import type { Start } from './start.ts';

/** How long the first run of a boot waits for names to resolve. */
const DNS_GRACE_MS = 5000;
/** kubeadm's unit starts the kubelet beside the runtime, which then cannot take a trial pod at once. */
const RUNTIME_GRACE_MS = 8000;
const PAUSE_MS = 1000;
/** A held kubelet that retries faster than this would flood the journal. */
const LEAST_RETRY_MS = 3000;

export interface Clock {
  /** Milliseconds since boot. */
  now(): number;
  /** Ends early once `signal` has aborted. */
  sleep(ms: number): Promise<void>;
  /** Time is up, or the gate is being stopped. */
  signal: AbortSignal;
}

export interface Examiner extends Clock {
  examine(): Promise<Report>;
  /** The first look of this boot, before a start or before OKD's pull. */
  atBoot: boolean;
  /** A trial pod is made, and its refusal could hold the kubelet. */
  needsTrial: boolean;
  /** The start before the one that is waiting. */
  previous?: Start;
}

/** Runs the checks, and again while something that the verdict needs may be about to come. */
export async function examineNode(examiner: Examiner): Promise<Report> {
  const { examine, now, sleep, signal, atBoot, needsTrial, previous } = examiner;
  if (previous?.action === 'held') {
    const due = Math.min(previous.at + LEAST_RETRY_MS, previous.heldUntil ?? Number.POSITIVE_INFINITY);
    if (due > now()) await sleep(due - now());
  }
  const began = now();
  const within = (graceMs: number): boolean => now() + PAUSE_MS <= began + graceMs;
  let report = await examine();
  while (
    (atBoot && awaitsDns(report) && within(DNS_GRACE_MS)) ||
    (needsTrial && awaitsRuntime(report) && within(RUNTIME_GRACE_MS))
  ) {
    await sleep(PAUSE_MS);
    const again = await examine();
    if (signal.aborted) break;
    report = again;
  }
  return report;
}

function awaitsDns({ checks }: Report): boolean {
  const findings = checks.find(({ id }) => id === 'api-dns')?.findings ?? [];
  return findings.some(({ status, transient }) => status === 'fail' && transient !== false);
}

function awaitsRuntime(report: Report): boolean {
  const trial = report.checks.find(({ id }) => id === TRIAL_CHECK)?.status;
  const suspects = suspectsOf(report, []);
  const onlyOfPods = suspects.length > 0 && suspects.every(({ effect }) => effect === 'pods');
  return onlyOfPods && !suspects.some(isConfirmed) && trial !== 'pass' && trial !== 'fail';
}

/** Where a hurried run could not tell, a problem that the last run found on the network stands. */
export function withEarlierProblems(report: Report, earlier: Report | undefined): Report['checks'] {
  return report.checks.map((check) => {
    const before = earlier?.checks.find(({ id }) => id === check.id);
    const stands =
      check.status === 'unknown' &&
      (before?.status === 'fail' || before?.status === 'warn') &&
      before.findings.every(({ effect }) => effect === undefined || effect === 'cluster');
    return stands ? before : check;
  });
}
