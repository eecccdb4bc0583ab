import { fstatSync } from 'node:fs';
import { type Log, silentLog } from '../model/log.ts';
import { redact } from '../model/redact.ts';
import { printable } from '../model/text.ts';

export const LOG_LEVELS = ['silent', 'error', 'warn', 'notice', 'info', 'debug'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** `notice` is for what is normal but worth keeping. The agent's units drop anything milder. */
export interface OperatorLog extends Log {
  notice: Log['info'];
}

/** Syslog priorities, by pino's level names. */
const PRIORITIES: Readonly<Record<string, number>> = { error: 3, warn: 4, notice: 5, info: 6, debug: 7 };

/** Children inherit JOURNAL_STREAM too, so it counts only if it names our own standard error. */
export function logsToJournal(): boolean {
  if (!process.env.JOURNAL_STREAM) return false;
  const { dev, ino } = fstatSync(2);
  return process.env.JOURNAL_STREAM === `${dev}:${ino}`;
}

/**
 * JSON lines on standard error, or plain lines with their priority for the journal. Quiet, and pino is not even loaded,
 * unless asked for or under systemd.
 */
export async function openLog(asked: LogLevel | undefined): Promise<OperatorLog> {
  const journal = logsToJournal();
  const level = asked ?? (journal ? 'info' : 'silent');
  if (level === 'silent') return { ...silentLog, notice: silentLog.info };
  const { pino } = await import('pino');
  const write = (line: string): void => {
    process.stderr.write(redact(journal ? journalLine(line) : line));
  };
  const formatters = { level: (label: string): object => ({ level: label }) };
  return pino({ level, customLevels: { notice: 35 }, base: null, timestamp: !journal, formatters }, { write });
}

function journalLine(json: string): string {
  const { level, msg, ...fields } = JSON.parse(json);
  const pairs = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return `<${PRIORITIES[level]}>${printable([msg, ...pairs].join(' '))}\n`;
}
