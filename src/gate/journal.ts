import type { Status } from '../model/finding.ts';
import { findingLine, headline } from './messages.ts';
import { findingsOf, type GateReport } from './outcome.ts';

export type Level = 'error' | 'warn' | 'notice';

/** Syslog's numbers. */
export const PRIORITIES: Readonly<Record<Level, number>> = { error: 3, warn: 4, notice: 5 };

const LEVELS: Partial<Record<Status, Level>> = { fail: 'error', warn: 'warn', unknown: 'notice' };
/** A host with more has them in its report. */
const MOST_ENTRIES = 40;

export interface Entry {
  /** The same for as long as the cause is, even if figures in the text change. */
  key: string;
  level: Level;
  text: string;
}

/** All that there is to say about a report, worst first, and then what the gate does. */
export function entriesOf(report: GateReport): Entry[] {
  const entries = findingsOf(report).flatMap((finding): Entry[] => {
    const { status, id, summary, evidence } = finding;
    const level = LEVELS[status];
    return level
      ? [{ key: [status, id, summary, evidence[0]?.path].join(' '), level, text: findingLine(finding) }]
      : [];
  });
  entries.sort((a, b) => PRIORITIES[a.level] - PRIORITIES[b.level]);
  const text = headline(report);
  return [...entries.slice(0, MOST_ENTRIES), { key: text, level: levelOf(report), text }];
}

export function levelOf({ verdict, gate }: GateReport): Level {
  if (gate.held) return 'error';
  return verdict === 'fail' ? 'warn' : 'notice';
}

/** A held kubelet retries for as long as the fault lasts, so what the last run logged is left out. */
export function unsaid(entries: readonly Entry[], said: readonly string[] = []): Entry[] {
  return entries.filter(({ key }) => !said.includes(key));
}
