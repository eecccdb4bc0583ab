import type { Status } from '../model/finding.ts';
import { findingsOf, keyOf } from './decide.ts';
import { findingLine, headline, nothingChecked } from './messages.ts';
import type { GateReport } from './outcome.ts';

export type Level = 'error' | 'warn' | 'notice';

/** Syslog's numbers. */
export const PRIORITIES: Readonly<Record<Level, number>> = { error: 3, warn: 4, notice: 5 };

const LEVELS: Partial<Record<Status, Level>> = { fail: 'error', warn: 'warn', unknown: 'notice' };
/** A host with more has them in its report. */
const MOST_ENTRIES = 40;

export const HEADLINE_KEY = 'headline ';

export interface Entry {
  key: string;
  level: Level;
  text: string;
}

/** All that there is to say about a report, worst first, and then what the gate does. */
export function entriesOf(report: GateReport): Entry[] {
  const entries = findingsOf(report).flatMap((finding): Entry[] => {
    const level = LEVELS[finding.status];
    return level ? [{ key: keyOf(finding), level, text: findingLine(finding) }] : [];
  });
  entries.sort((a, b) => PRIORITIES[a.level] - PRIORITIES[b.level]);
  const text = headline(report);
  return [...entries.slice(0, MOST_ENTRIES), { key: HEADLINE_KEY + text, level: levelOf(report), text }];
}

export function levelOf(report: GateReport): Level {
  const { verdict, gate } = report;
  if (gate.held && verdict === 'fail') return 'error';
  return verdict === 'fail' || gate.disproved || nothingChecked(report) ? 'warn' : 'notice';
}

/** A held kubelet retries for as long as the fault lasts, so what the last run logged is left out. */
export function unsaid(entries: readonly Entry[], said: readonly string[] = []): Entry[] {
  return entries.filter(({ key }) => !said.includes(key));
}
