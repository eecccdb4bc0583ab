/** A line of a log. */
export interface Moment {
  path: string;
  line: number;
  /** Its place among its file's messages, of which a console puts several on one line. */
  order: number;
  text: string;
  /** How many restarts of the node's daemons came before it in its file. */
  run: number;
}

const MONTHS = 'JanFebMarAprMayJunJulAugSepOctNovDec';
const YEAR_MINUTES = 366 * 24 * 60;
/** syslog's, ISO 8601 and klog's. */
const STAMP = /(?:([A-Z][a-z]{2}) +|\d{4}-(\d\d)-|\b[IWEF](\d\d))(\d\d?)[ T](\d\d):(\d\d):(\d\d)/;

/** Most forms give no year and no zone, so all are read without. */
function minuteOf({ text }: Moment): number {
  const [, name, iso, klog, ...rest] = STAMP.exec(text.slice(0, 120)) ?? [];
  const month = name ? MONTHS.indexOf(name) / 3 : Number(iso ?? klog) - 1;
  return month >= 0 ? Date.UTC(2000, month, ...rest.map(Number)) / 60_000 : Number.NaN;
}

/** NaN, with which every comparison is false, where either line has no time. */
export function minutesBetween(from: Moment, to: Moment): number {
  const minutes = minuteOf(to) - minuteOf(from);
  return minutes - Math.round(minutes / YEAR_MINUTES) * YEAR_MINUTES;
}

/** Within a file the order of lines counts, since the clock may be the very fault. */
export function isAfter(later: Moment, earlier: Moment): boolean {
  return later.path === earlier.path ? later.order > earlier.order : minutesBetween(earlier, later) > 0;
}
