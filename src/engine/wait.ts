import { factContext, optional } from '../facts/fact.ts';
import { stage } from '../facts/kubelet/stage.ts';
import type { CheckResult, Report } from '../model/report.ts';
import type { Attempt } from './attempt.ts';
import { type Run, runChecks } from './run.ts';

const PAUSE_MS = 1000;

export interface Patience {
  waitMs: number;
  onWait?(pending: readonly CheckResult[], leftMs: number): void;
}

/** The checks with a fault that may come right with nobody acting. */
export function pendingChecks({ checks }: Report): CheckResult[] {
  return checks.filter(({ findings }) =>
    findings.some(({ status, transient, effect }) => status !== 'pass' && (transient ?? effect === 'cluster')),
  );
}

/** Tries again while something may still come right, and returns the last report. */
export async function runUntilSettled(run: Run, { waitMs, onWait }: Patience, begun?: Attempt): Promise<Report> {
  if (waitMs <= 0) return runInOneStage(run, begun);
  const end = performance.now() + waitMs;
  // So that no pod is started every second while something else is awaited.
  if (run.settings.trial) await retryUntil(end, { ...run, settings: { ...run.settings, trial: false } }, onWait);
  return retryUntil(end, run, onWait);
}

/** A node that joins or is reset during a run shows files of two stages, which look broken together. */
async function runInOneStage(run: Run, begun?: Attempt): Promise<Report> {
  const report = await runChecks(run, begun);
  if (report.verdict !== 'fail' || report.host.stage === 'unknown' || run.signal.aborted) return report;
  const host = run.openHost(run.signal);
  const now = host.live ? await factContext(host, run.settings).get(optional(stage)) : undefined;
  return now === undefined || now === report.host.stage ? report : runChecks(run);
}

async function retryUntil(end: number, run: Run, onWait: Patience['onWait']): Promise<Report> {
  const { setTimeout: sleep } = await import('node:timers/promises');
  for (;;) {
    const report = await runInOneStage(run);
    const [pending, leftMs] = [pendingChecks(report), end - performance.now()];
    if (pending.length === 0 || leftMs <= 0 || run.signal.aborted) return report;
    onWait?.(pending, leftMs);
    await sleep(Math.min(PAUSE_MS, leftMs), undefined, { signal: run.signal }).catch(() => undefined);
    if (run.signal.aborted) return report;
  }
}
