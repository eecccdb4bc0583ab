// Checks a draft of the host, to find the fixes that are right together.

import { unlessHidden } from '../facts/fact.ts';
import { shareBudget } from '../facts/shell/budget.ts';
import type { Host } from '../host/host.ts';
import type { Finding } from '../model/finding.ts';
import type { Step } from '../model/fix.ts';
import type { CheckResult } from '../model/report.ts';
import { draftOf } from './draft.ts';
import { hasClash, mainSteps } from './order.ts';
import type { WatchedHost } from './watched.ts';

/** Each fix that is tried alone costs one more run of the checks. */
const MOST_TRIED_ALONE = 12;

export interface Bench {
  host: WatchedHost;
  before: readonly CheckResult[];
  /** All that the checks found to fail, also what was then lowered to a warning. A draft will show them again. */
  failures: readonly Finding[];
  /** Runs the built-in checks on a draft. */
  check(draft: Host): Promise<CheckResult[]>;
}

export interface Proof<T> {
  proven: T[];
  /** Failures that others hid, and that show once these fixes are made. */
  uncovered: Finding[];
}

/** All the fixes if they make no new failure, and otherwise as many as do not, from the first on. */
export async function prove<T extends { steps: readonly Step[] }>(
  bench: Bench,
  fixes: readonly T[],
): Promise<Proof<T>> {
  const tried = async (proven: T[]): Promise<Proof<T> | undefined> => {
    const uncovered = await outcomeOf(bench, mainSteps(proven.flatMap(({ steps }) => steps)));
    return uncovered && { proven, uncovered };
  };
  const whole = await tried([...fixes]);
  if (whole) return whole;
  let proof: Proof<T> = { proven: [], uncovered: [] };
  for (const fix of fixes.length > 1 ? fixes.slice(0, MOST_TRIED_ALONE) : [])
    proof = (await tried([...proof.proven, fix])) ?? proof;
  return proof;
}

/** Undefined if the steps do harm. */
async function outcomeOf(
  { host, before, failures, check }: Bench,
  steps: readonly Step[],
): Promise<Finding[] | undefined> {
  if (hasClash(steps)) return undefined;
  if (steps.every((step) => step.do === 'run')) return [];
  // Where the files cannot be seen, as in an older snapshot, each fix stands on its own reasoning.
  const drafted = unlessHidden(() => ({ draft: draftOf(host, steps) }));
  if (!drafted) return [];
  if (!drafted.draft) return undefined;
  shareBudget(host, drafted.draft);

  const known = new Set(failures.map(({ cause }) => cause));
  const written = steps.flatMap(linesWritten);
  // Servers and daemons answered for the files as they are, which says nothing of the draft's.
  const isStale = ({ effect, basis }: Finding): boolean => host.live && (effect === 'cluster' || basis === 'seen');
  const uncovered: Finding[] = [];
  for (const { id, findings } of await check(drafted.draft)) {
    const wasJudged = before.some((old) => old.id === id && (old.status === 'pass' || old.status === 'warn'));
    for (const finding of findings.filter((one) => fails(one) && !known.has(one.cause) && !isStale(one))) {
      if (wasJudged || written.includes(finding.evidence[0]?.text ?? '')) return undefined;
      uncovered.push(finding);
    }
  }
  return uncovered;
}

function fails({ status }: Finding): boolean {
  return status === 'fail';
}

function linesWritten(step: Step): string[] {
  const lines = 'lines' in step ? [...step.lines, ...('heading' in step && step.heading ? [step.heading] : [])] : [];
  return lines.map((line) => line.trim()).filter(Boolean);
}
