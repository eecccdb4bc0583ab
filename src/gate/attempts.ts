import type { GateReport } from './outcome.ts';
import type { Memory } from './state.ts';

/** How long the first run of a boot waits for names to resolve. */
const DNS_GRACE_MS = 5000;
const DNS_PAUSE_MS = 1000;
/** A kubelet that retries faster than this would flood the journal, or use up its start limit. */
const LEAST_RETRY_MS = 3000;
const SLOW_RUN_MS = 1000;
const STALE_MS = 60_000;

export interface Examiner {
  /** Runs these checks, or all of them. */
  examine(only?: readonly string[]): Promise<GateReport>;
  /** Milliseconds since boot. */
  now(): number;
  sleep(ms: number): Promise<void>;
  /** Time is up, or the gate is being stopped. */
  signal: AbortSignal;
}

export interface Examination {
  report: GateReport;
  /** Absent if only the checks that held the kubelet ran, and all still hold it. */
  fullRun?: Memory['fullRun'];
}

/** Runs the checks as often as this occasion calls for, given what the last run left. */
export async function examineNode(examiner: Examiner, last: Memory | undefined): Promise<Examination> {
  const { now, sleep, signal } = examiner;
  const graceEnd = now() + DNS_GRACE_MS;
  let examination = await (last ? retry(examiner, last) : examineFully(examiner));
  const { occasion } = examination.report.gate;
  const atBoot = occasion !== 'recheck' && (last === undefined || (last.occasion === 'early' && occasion === 'start'));
  while (atBoot && awaitsDns(examination.report) && now() + DNS_PAUSE_MS <= graceEnd) {
    await sleep(DNS_PAUSE_MS);
    const again = await examineFully(examiner);
    if (signal.aborted) break;
    examination = again;
  }
  return examination;
}

async function retry(examiner: Examiner, last: Memory): Promise<Examination> {
  const first = await lookAgain(examiner, last);
  const earlyMs = last.endedAt + LEAST_RETRY_MS - examiner.now();
  if (!first.report.gate.held || last.holdingChecks.length === 0 || earlyMs <= 0) return first;
  await examiner.sleep(Math.min(earlyMs, LEAST_RETRY_MS));
  return lookAgain(examiner, last);
}

/** Waiting for a silent network at every retry would put off the release, so a slow node is asked less. */
async function lookAgain(examiner: Examiner, { holdingChecks, fullRun }: Memory): Promise<Examination> {
  if (holdingChecks.length > 0 && fullRun.tookMs > SLOW_RUN_MS && examiner.now() - fullRun.endedAt < STALE_MS) {
    const report = await examiner.examine(holdingChecks);
    if (report.gate.held && report.gate.holdingChecks.length === holdingChecks.length) return { report };
  }
  return examineFully(examiner);
}

async function examineFully({ examine, now }: Examiner): Promise<Examination> {
  const started = now();
  const report = await examine();
  return { report, fullRun: { endedAt: now(), tookMs: now() - started } };
}

function awaitsDns({ checks }: GateReport): boolean {
  const findings = checks.find(({ id }) => id === 'api-dns')?.findings ?? [];
  return findings.some(({ status, transient }) => status === 'fail' && transient !== false);
}
