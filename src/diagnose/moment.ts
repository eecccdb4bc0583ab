import type { Form } from './form.ts';

/** One log, or one member of an archive. */
export interface LogFile extends Form {
  path: string;
  /** Its latest line. */
  end?: Moment;
}

/** A line of a log. */
export interface Moment {
  file: LogFile;
  line: number;
  /** Grows with time within its file, also where that runs backwards or has several messages on one line. */
  order: number;
  text: string;
  /** Grows with each restart of one of the node's daemons, within its file. */
  run: number;
}

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const YEAR_MINUTES = 366 * 24 * 60;
/** syslog's, ISO 8601 and klog's. */
const STAMP = /(?:([A-Z][a-z]{2}) +|\d{4}-(\d\d)-|\b[IWEF](\d\d))(\d\d?)[ T](\d\d):(\d\d):(\d\d)/;
const PROGRAM = /(?:^|\s)([\w.@-]+)\[\d+\]: |^[A-Z][a-z]{2} +\d+ [\d:.]+ \S+ ([\w.-]+): /;
const PREFIX_LENGTH = 160;

/** Most forms give no year and no zone, so all are read without. NaN for a line with no time. */
export function minuteOf(text: string): number {
  const [, name, iso, klog, ...rest] = STAMP.exec(text.slice(0, PREFIX_LENGTH)) ?? [];
  const month = name ? MONTHS.indexOf(name) / 3 : Number(iso ?? klog) - 1;
  return month >= 0 ? Date.UTC(2000, month, ...rest.map(Number)) / 60_000 : Number.NaN;
}

/** Who wrote a line, as the journal names it. Empty for a line without that prefix. */
export function programOf(text: string): string {
  const found = PROGRAM.exec(text.slice(0, PREFIX_LENGTH));
  return found?.[1] ?? found?.[2] ?? '';
}

/** NaN, with which every comparison is false, where either line has no time. */
export function minutesBetween(from: Moment, to: Moment): number {
  const minutes = minuteOf(to.text) - minuteOf(from.text);
  return minutes - Math.round(minutes / YEAR_MINUTES) * YEAR_MINUTES;
}

/** Within a file the order of lines counts, since the clock may be the very fault. */
export function isAfter(later: Moment, earlier: Moment): boolean {
  return later.file === earlier.file ? later.order > earlier.order : minutesBetween(earlier, later) > 0;
}

/** Whether good news is newer than bad news. A bare message pasted above a journal is not older for standing there. */
export function outdates(good: Moment, bad: Moment): boolean {
  // The journal indents the further lines of a message.
  const pasted = !programOf(bad.text) && Number.isNaN(minuteOf(bad.text)) && !/^ {16}/.test(bad.text);
  return isAfter(good, bad) && !(pasted && programOf(good.text));
}
