import { fstatSync } from 'node:fs';
import { type Log, silentLog } from '../model/log.ts';
import { redact } from '../model/redact.ts';

export const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Syslog priorities, by pino's level names. */
const PRIORITIES: Readonly<Record<string, number>> = { error: 3, warn: 4, info: 6, debug: 7 };

/** Children inherit JOURNAL_STREAM too, so it counts only if it names our own standard error. */
export function logsToJournal(): boolean {
  if (!process.env.JOURNAL_STREAM) return false;
  const { dev, ino } = fstatSync(2);
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}

/** JSON lines on standard error. Quiet, and pino is not even loaded, unless asked for or under systemd. */
export async function openLog(level: LogLevel | undefined): Promise<Log> {
  const journal = logsToJournal();
  if ((level ?? (journal ? 'info' : 'silent')) === 'silent') return silentLog;
  const { pino } = await import('pino');
  const write = (line: string): void => {
    const priority = journal ? `<${PRIORITIES[/"level":"(\w+)"/.exec(line)?.[1] ?? 'info']}>` : '';
    process.stderr.write(priority + redact(line));
  };
  const formatters = { level: (label: string): object => ({ level: label }) };
  const log: Log = pino({ level: level ?? 'info', base: null, timestamp: !journal, formatters }, { write });
  return log;
}
