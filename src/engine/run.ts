import { type Check, findingForGap } from '../facts/check.ts';
import { type FactContext, factContext, type Host } from '../facts/fact.ts';
import { identity } from '../facts/node/identity.ts';
import { versionChanges } from '../faults/upgrade/changes.ts';
import { planFixes } from '../fix/plan.ts';
import { CannotLook } from '../model/errors.ts';
import { type Finding, skip, unknown } from '../model/finding.ts';
import type { Log } from '../model/log.ts';
import { judged } from '../model/problem.ts';
import { buildReport, type CheckResult, checkResult, type Report } from '../model/report.ts';
import type { Settings } from '../model/settings.ts';
import { type Attempt, beginAttempt } from './attempt.ts';
import { reconcile } from './reconcile.ts';
import { whatIf } from './upgrade.ts';

export interface Run {
  checks: readonly Check[];
  settings: Settings;
  /** Called for each attempt, so that nothing is remembered from the one before. */
  openHost(signal: AbortSignal): Host;
  /** Aborting it ends the run early. Checks that have not finished are `unknown`. */
  signal: AbortSignal;
  log: Log;
  /** Set where the host's answers may be malformed: the error to give if a check trips over one. */
  damage?: Error;
}

/** One attempt: every selected check, side by side, over one look at the host. */
export async function runChecks({ checks, settings, openHost, signal, log }: Run, begun?: Attempt): Promise<Report> {
  const { host, context, end } = begun ?? (await beginAttempt(openHost, settings));
  const deadline = deadlineOf(Math.min(settings.timeouts.check, settings.timeouts.run), signal);
  const inTime = <T>(work: Promise<T>): Promise<T> => Promise.race([work, deadline.passed]);

  const selected = checks.filter((check) => isSelected(check, settings));
  const pending = selected.map(async (check) => {
    const started = Date.now();
    const findings = await inTime(findingsOf(check, context)).catch((error) => [findingForGap(error)]);
    return { check, findings, ms: Date.now() - started };
  });
  const who = inTime(context.get(identity)).catch(() => ({ name: 'unknown', layout: 'unknown', stage: 'unknown' }));
  const upgrading = inTime(context.get(versionChanges))
    .catch(() => [])
    .then((changes) => whatIf(context, changes, (today) => checkAgain(selected, today, inTime)));
  upgrading.catch(() => undefined);
  try {
    const checked = await Promise.all(pending);
    const upgrade = await upgrading;
    const worded = checked.map((one) =>
      upgrade && !one.check.plugin ? { ...one, findings: upgrade.reword(one.check.id, one.findings) } : one,
    );
    const results = (await reconcile(worded)).map(({ check, findings, ms }) => {
      const result = resultOf(check, findings, settings);
      log.debug({ check: check.id, status: result.status, ms }, result.summary);
      return result;
    });
    const check = (draft: Host): Promise<CheckResult[]> =>
      checkAgain(selected, factContext(draft, { ...settings, trial: false }));
    const failures = checked.flatMap(({ findings }) => findings.filter(({ status }) => status === 'fail'));
    const plan = await planFixes(context, { host, before: results, failures, check });
    const report = buildReport(await who, plan.checks, host.now(), plan.closingCommands);
    return upgrade ? { ...report, upgrade: upgrade.changes } : report;
  } finally {
    deadline.cancel();
    end();
  }
}

/** On a draft, or with other versions. Plugins may run programs, which see only the real host. */
function checkAgain(
  checks: readonly Check[],
  context: FactContext,
  inTime = (work: Promise<Finding[]>): Promise<Finding[]> => work,
): Promise<CheckResult[]> {
  const resultOn = async (check: Check): Promise<CheckResult> =>
    checkResult(check.id, await inTime(findingsOf(check, context)).catch((error) => [findingForGap(error)]));
  return Promise.all(checks.filter(({ plugin }) => !plugin).map(resultOn));
}

function isSelected({ id, scope }: Check, { only, installConfig }: Settings): boolean {
  return only.length > 0 ? only.includes(id) : scope !== 'plan' || installConfig !== undefined;
}

async function findingsOf(check: Check, context: FactContext): Promise<Finding[]> {
  const { skip: skipped, installConfig } = context.settings;
  const { id, needs, scope = 'node' } = check;
  if (skipped.includes(id)) return [skip('turned off by --skip or the config')];
  if (scope === 'node' && installConfig !== undefined) return [skip('only makes sense on a node')];
  if (scope === 'plan' && installConfig === undefined) return [skip('needs --install-config')];

  // Gathered side by side, and awaited in order, so that the reason for a skip does not depend on timing.
  const pending = Object.entries(needs).map(([name, fact]) => [name, context.get(fact)] as const);
  for (const [, promise] of pending) promise.catch(() => undefined);
  const facts: Record<string, unknown> = {};
  for (const [name, promise] of pending) facts[name] = await promise;
  const findings = [check.judge(facts)].flat().map(judged);
  return findings.length > 0 ? findings : [unknown('the check gave no finding')];
}

function resultOf({ id, plugin }: Check, findings: readonly Finding[], { warnOnly }: Settings): CheckResult {
  const lowered = (finding: Finding): Finding =>
    finding.status === 'fail' && warnOnly.includes(id) ? { ...finding, status: 'warn', effect: undefined } : finding;
  return { ...checkResult(id, findings.map(lowered)), plugin };
}

function deadlineOf(ms: number, signal: AbortSignal): { passed: Promise<never>; cancel(): void } {
  let cancel = (): void => undefined;
  const passed = new Promise<never>((_, reject) => {
    const timer = setTimeout(() => reject(new CannotLook(`it did not finish within ${ms / 1000} s`)), ms);
    const interrupt = (): void => reject(new CannotLook('the run was interrupted'));
    if (signal.aborted) interrupt();
    signal.addEventListener('abort', interrupt);
    cancel = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupt);
    };
  });
  return { passed, cancel };
}
