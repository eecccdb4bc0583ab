import { minuteOf } from './moment.ts';

/** How a log was saved, as far as its first lines show. */
export interface Form {
  newestFirst: boolean;
  /** Whether times show the order of its lines. */
  timed: boolean;
  /** The width at which a terminal or a pager dropped the ends of its lines. */
  cutAt?: number;
  wrap?: Wrap;
}

/** How a terminal or an editor broke long lines. */
export interface Wrap {
  width: number;
  /** What a line that is no continuation begins with. */
  start: RegExp;
}

const JOURNAL_START = /^[\s>]*(?:[A-Z][a-z]{2} +\d+ \d\d:\d\d:|\d{4}-\d\d-\d\d[T ]\d\d:|\[ *\d+\.\d+\] |-- [A-Z])/;
/** klog, logfmt, JSON, a program's name, kubeadm's phases, and the fields of `journalctl -o verbose`. */
const BARE_START = /^\s*(?:[IWEF]\d{4} \d\d:|time="|\{"|[\w.-]+\[\d+\]: |\[[\w -]+\]:? |"?_*[A-Z_]{3,}(?:=|" : ))/;
const ANY_START = new RegExp(`${JOURNAL_START.source}|${BARE_START.source}`);
const [NARROWEST, WIDEST] = [60, 400];

/** A line may bear several. Each is compared only with its own kind. */
const CLOCKS: readonly ((line: string) => number)[] = [
  minuteOf,
  (line) => Number(/\d\d:\d\d:\d\d\.\d+/.exec(line)?.[0].replaceAll(':', '')),
  (line) => Number(/^\[ *(\d+\.\d+)\]/.exec(line)?.[1]),
  (line) => Number(/(?:__REALTIME_TIMESTAMP\W{1,5}|"ts":)([\d.]+)/.exec(line)?.[1]),
];

export function formOf(lines: readonly string[]): Form {
  const steps = CLOCKS.flatMap((clock) => {
    const times = lines.map(clock).filter(Number.isFinite);
    return times.slice(1).flatMap((time, at) => Math.sign(time - (times[at] as number)) || []);
  });
  // A clock that is set back is one step backwards among many forwards.
  const order = { newestFirst: steps.reduce((sum, step) => sum + step, 0) < 0, timed: steps.length > 0 };

  const start = lines.some((line) => JOURNAL_START.test(line)) ? JOURNAL_START : ANY_START;
  const starts = lines.filter((line) => start.test(line));
  const width = marginOf(starts.length > 0 ? starts : lines, lines);
  if (width < NARROWEST || width > WIDEST) return order;
  const wrap = { width, start };
  const rests = lines.slice(1).filter((next, at) => continues(lines[at] as string, next, wrap));
  // The longest line always fills the width, so one break alone counts only where no sentence begins after it.
  const breaks = rests.length === 1 && /^[A-Z][a-z]|^`/.test(rests[0] as string) ? 0 : rests.length;
  const full = new Set(starts.filter((line) => line.length === width).map((line) => line.slice(-20)));
  if (breaks > 0 && breaks * 2 >= full.size) return { ...order, wrap };
  const marked = full.size > 0 && [...full].every((end) => /[>…]$/.test(end));
  // Whole lines are seldom of one length, unless they say the same.
  const wordings = new Set([...full].map((end) => end.replace(/[\da-f]/g, '')));
  return marked || wordings.size >= 3 ? { ...order, cutAt: width } : order;
}

/** Where lines break between words, the first part of a line need not be the longest. */
function marginOf(starts: readonly string[], lines: readonly string[]): number {
  const longest = Math.max(...starts.map(({ length }) => length));
  if (starts.filter(({ length }) => length === longest).length > 2) return longest;
  return Math.max(...lines.map(({ length }) => length).filter((length) => length < longest * 1.15));
}

/** Whether `next` is the rest of `line`: its first word would not have fitted there. */
export function continues(line: string, next: string, { width, start }: Wrap): boolean {
  if (line.length > width || next.length > width || !next.trim() || start.test(next)) return false;
  // A bare message that is repeated.
  if (next.slice(0, 32) === line.slice(0, 32)) return false;
  const used = widthOf(line);
  return used >= width || (line.length > 0 && used + 1 + next.search(/ |$/) >= width);
}

/** A break short of the margin took the place of a space. */
export function gapAfter(line: string, { width }: Wrap): string {
  return widthOf(line) < width && !line.endsWith(' ') ? ' ' : '';
}

function widthOf(line: string): number {
  return line.split('\t').reduce((column, part) => column + 8 - (column % 8) + part.length, -8);
}
