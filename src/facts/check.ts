import { Broken, CannotLook, messageOf, NotApplicable } from '../model/errors.ts';
import { type Finding, skip, unknown } from '../model/finding.ts';
import type { Problem } from '../model/problem.ts';
import type { Fact } from './fact.ts';

/** A problem, or a finding that is none: `pass`, `skip` or `unknown`. */
export type Outcome = Problem | Finding;

type Needs = Readonly<Record<string, Fact<unknown>>>;
export type Gathered<N extends Needs> = { [Name in keyof N]: Awaited<ReturnType<N[Name]>> };

export interface Check<N extends Needs = Needs> {
  id: string;
  /** What holds when the check passes, in one line. */
  title: string;
  /** `judge` runs only when all of these are known. Otherwise the first that is not makes the check `skip` or `unknown`. */
  needs: N;
  /** Synchronous, with no I/O. Returns at least one outcome. */
  judge(facts: Gathered<N>): Outcome | readonly Outcome[];
  /** `plan` runs only with `--install-config`, and `node`, the default, only without it. */
  scope?: 'node' | 'plan' | 'both';
  plugin?: boolean;
}

export function defineCheck<N extends Needs>(check: Check<N>): Check<N> {
  return check;
}

export const WENT_WRONG = 'the check itself went wrong';

/** The finding that stands for a fact that is not known, or for a fault of our own. */
export function findingForGap(error: unknown): Finding {
  if (error instanceof NotApplicable) return skip(error.message);
  if (error instanceof Broken) return skip(`${error.message} (see ${error.owner})`);
  if (error instanceof CannotLook) return unknown(error.message);
  return unknown(`${WENT_WRONG}: ${messageOf(error)}`);
}

/** Returns the outcomes, or the given finding where there are none. */
export function orElse<T extends Outcome>(outcomes: readonly T[], otherwise: Finding): readonly (T | Finding)[] {
  return outcomes.length > 0 ? outcomes : [otherwise];
}
