import { CAUSES, type CauseId } from './causes/index.ts';
import type { Evidence } from './evidence.ts';
import { type Effect, type Finding, finding } from './finding.ts';
import type { Fix } from './fix.ts';

/** Something amiss. It is a failure if it stops something, and otherwise a warning. */
export interface Problem extends Pick<Finding, 'basis' | 'observed' | 'expected' | 'transient' | 'neverHolds'> {
  cause: CauseId;
  stops?: Effect;
  /** Only where this host has more to say than the cause's own summary. */
  summary?: string;
  /** Whole sentences: what will happen, and why. */
  message: string;
  /** May hold gaps, since a default value has no source. */
  evidence?: readonly (Evidence | undefined)[];
  /** Only where this host has more to say than the cause's general fix. Text alone is a fix without steps. */
  fix?: Fix | string;
}

/** A finding on its way to the planner, which gives it commands and takes `unplanned` away. */
export interface Judged extends Finding {
  unplanned?: Fix;
}

export function fixOf({ cause, fix = CAUSES[cause].fix }: Pick<Problem, 'cause' | 'fix'>): Fix {
  return typeof fix === 'string' ? { text: fix } : fix;
}

export function summaryOf({ cause, summary }: Pick<Problem, 'cause' | 'summary'>): string {
  return summary ?? CAUSES[cause].summary;
}

export function judged(outcome: Problem | Finding): Judged {
  if ('status' in outcome) return outcome;
  const { stops, summary: _, basis = 'predicted', ...details } = outcome;
  const fix = fixOf(outcome);
  const found = finding(stops ? 'fail' : 'warn', summaryOf(outcome), {
    ...details,
    effect: stops,
    basis,
    fix: fix.text,
  });
  return { ...found, unplanned: fix };
}
