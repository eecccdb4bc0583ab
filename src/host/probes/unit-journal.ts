import type { StandingCause } from '../../diagnose/index.ts';
import { CannotLook } from '../../model/errors.ts';
import { withoutQueries } from '../../model/image-errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { redact } from '../../model/redact.ts';
import type { Probe } from '../host.ts';
import { askProgram } from '../run-program.ts';

export interface JournalQuestion {
  units: readonly string[];
  /** Milliseconds from boot to the start of the run. Without it, the last run that failed is meant. */
  sinceMs?: number;
  /** Leave out later runs. One may have begun since systemd was asked. */
  oneRun?: boolean;
}

export interface LoggedCause extends Omit<StandingCause, 'evidence' | 'lines'> {
  /** Its latest line. */
  text: string;
  lastedMs: number;
  /** When that line was logged, in milliseconds since the epoch. */
  at: number;
}

/** What one run's lines come to. The lines themselves go no further. */
export interface Journal {
  causes: LoggedCause[];
  /** The program's own word on why it ends. */
  fatal?: string;
  /** Its last error of any kind. */
  error?: string;
  lastLine?: string;
  /** It has said that again and again. */
  repeats?: boolean;
  /** When its last line was logged, in milliseconds since the epoch. */
  at?: number;
}

interface Entry {
  ms: number;
  /** As in `kubelet[712]`. */
  writer: string;
  message: string;
}

const ENTRY = /^\[ *(\d+\.\d+)\] \S+ ([^\s:]+): (.*)$/s;
const FATAL =
  /^F\d{4} |^Error: |^panic: |^fatal error: |^containerd: |level=fatal|"command failed"|"Failed to (?:start|run|listen|load|parse|validate)|Failed (?:to|at step) (?:execute|EXEC|locate)/;
const ERROR = /\b(?:error|fatal|panic|failed|cannot|unable)\b/i;
const BEGINS = /^(?:Starting|Started|Stopped) /;
const TURNS_TO_NEXT = new RegExp(`${BEGINS.source}|Scheduled restart job`);
const FAILS = /Failed with result|entered failed state/;
/** The gate's notices quote old findings, and a trial pod is no pod of the node's. */
const OUR_OWN = /^kubelet-preflight, |kubelet-preflight\.trial/;
const FORK_MS = 1000;
const RECENT_LINES = 40;
const QUOTED_LENGTH = 600;

export const unitJournal: Probe<JournalQuestion, Journal> = {
  id: 'unit-journal',
  async run({ units, ...span }, signal) {
    // Newest first, so that the limit on output cuts off the oldest.
    const options = ['--boot', '--reverse', `--lines=${LIMITS.journalLines}`, '--output=short-monotonic', '--quiet'];
    const args = [...options, '--no-pager', ...units.map((unit) => `--unit=${unit}`)];
    const { stdout, stderr, exitCode, trouble } = await askProgram({ program: 'journalctl', args }, signal);
    if (stdout === '' && exitCode !== 0) throw new CannotLook(`journalctl ${trouble ?? `failed: ${stderr.trim()}`}`);
    return readJournal(stdout, span, Date.now() - Number(process.hrtime.bigint() / 1_000_000n));
  },
};

/** `output` is newest first. */
export async function readJournal(
  output: string,
  { sinceMs, oneRun }: Omit<JournalQuestion, 'units'>,
  bootedAt: number,
): Promise<Journal> {
  const all = entriesIn(output);
  const since = sinceMs === undefined ? lastFailedRun(all) : runSince(all, sinceMs);
  const entries = oneRun ? firstRun(since) : since;
  const { diagnoseLines } = await import('../../diagnose/index.ts');
  const diagnosis = diagnoseLines(entries.map(asShortLine));
  const causes = diagnosis.causes.flatMap(({ evidence, lines, ...cause }) => {
    const [first, last] = [entries[lines.first - 1], entries[lines.last - 1]];
    if (!first || !last) return [];
    const [summary, text] = [redact(cause.summary), quoted(last.message)];
    return [{ ...cause, summary, text, lastedMs: Math.round(last.ms - first.ms), at: Math.round(bootedAt + last.ms) }];
  });
  const own = entries.filter((entry) => !isSystemds(entry) && entry.message.trim() !== '');
  const error = entries[(diagnosis.lastError?.line ?? 0) - 1] ?? own.findLast(({ message }) => ERROR.test(message));
  const [lastOwn, last] = [own.at(-1), entries.at(-1)];
  const lastLine = lastOwn && quoted(lastOwn.message);
  return {
    causes,
    fatal: fatalLineIn(entries.map(({ message }) => message)),
    error: error && quoted(error.message),
    lastLine,
    repeats: own.slice(-RECENT_LINES).filter(({ message }) => quoted(message) === lastLine).length >= 3,
    at: last && Math.round(bootedAt + last.ms),
  };
}

/** Oldest first. The further lines of a message are indented. */
function entriesIn(output: string): Entry[] {
  return output
    .split(/\n(?! )/)
    .reverse()
    .flatMap((text) => {
      const [, seconds, writer = '', message = ''] = ENTRY.exec(text) ?? [];
      if (seconds === undefined || OUR_OWN.test(message)) return [];
      return [{ ms: Number(seconds) * 1000, writer, message: message.replace(/\n +/g, ' ') }];
    });
}

function isSystemds({ writer }: Entry): boolean {
  return writer === 'systemd[1]';
}

function says(pattern: RegExp): (entry: Entry) => boolean {
  return (entry) => isSystemds(entry) && pattern.test(entry.message);
}

/** systemd notes the time of a start only after it has forked, so a quick program's first lines can be older. */
function runSince(entries: readonly Entry[], sinceMs: number): Entry[] {
  const isOfEarlierRun = (entry: Entry): boolean =>
    entry.ms < sinceMs - FORK_MS || (entry.ms < sinceMs && isSystemds(entry) && !entry.message.startsWith('Start'));
  return entries.slice(entries.findLastIndex(isOfEarlierRun) + 1);
}

/** What systemd says after a failure belongs to that run, unless it leads to another. */
function firstRun(entries: Entry[]): Entry[] {
  const failure = entries.findIndex(says(FAILS));
  const rest = failure < 0 ? [] : entries.slice(failure);
  return rest.some(says(/^Start(?:ing|ed) /))
    ? entries.slice(0, failure + rest.findIndex(says(TURNS_TO_NEXT)))
    : entries;
}

function lastFailedRun(entries: readonly Entry[]): Entry[] {
  const ended = entries.slice(0, entries.findLastIndex(says(FAILS)) + 1);
  // A start that systemd refuses for coming too soon runs nothing, and the reason lies in the one before it.
  const lastWords = ended.findLastIndex((entry) => !isSystemds(entry));
  const wasRefused = ended.slice(lastWords + 1).some(says(/repeated too quickly/));
  const begins = ended.slice(0, wasRefused ? lastWords + 1 : undefined).findLastIndex(says(BEGINS));
  const run = ended.slice(Math.max(begins, 0));
  const [first, last] = [run[0], run.at(-1)];
  if (!first || !last) return [];
  // A journald that lags takes a program's lines and systemd's in either order.
  const rest = entries.slice(ended.length);
  const next = rest.findIndex(says(BEGINS));
  const late = rest
    .slice(0, next < 0 ? undefined : next)
    .filter((one) => !isSystemds(one) && one.ms < last.ms + FORK_MS);
  const before = ended.slice(0, Math.max(begins, 0));
  const early = before.slice(before.findLastIndex(isSystemds) + 1).filter(({ ms }) => ms > first.ms - FORK_MS);
  return [...early, ...run, ...late];
}

/** The time is that since boot, which no change of the clock upsets. */
function asShortLine({ ms, writer, message }: Entry): string {
  const [, day, month, , time] = new Date(ms).toUTCString().split(' ');
  return `${month} ${day} ${time} node ${writer}: ${message}`;
}

function fatalLineIn(lines: readonly string[]): string | undefined {
  const index = lines.findLastIndex((one) => FATAL.test(one));
  if (index < 0) return undefined;
  const [first = '', ...rest] = lines.slice(index);
  if (!first.endsWith('=<')) return quoted(first);
  // klog prints a value of several lines between `err=<` and a line that starts with `>`.
  const end = rest.findIndex((one) => /^\s*>/.test(one));
  const value = rest.slice(0, end < 0 ? undefined : end).map((one) => one.trim());
  return quoted(`${first.slice(0, -1)}"${value.join(' ').trim()}"`);
}

/** Redacted before it is cut. Go wraps errors from the outside in, so it is the middle that goes. */
function quoted(message: string): string {
  const text = redact(withoutQueries(message.trim().replace(/^(?:[IWEF]\d{4} [^\]]*\]|time="[^"]*") /, '')));
  const part = QUOTED_LENGTH / 4;
  return text.length <= QUOTED_LENGTH ? text : `${text.slice(0, part)} ... ${text.slice(-3 * part)}`;
}
