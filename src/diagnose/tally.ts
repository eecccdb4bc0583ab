import type { ImageError } from '../model/image-errors.ts';
import { classify } from './classify.ts';
import type { Form } from './form.ts';
import { type LineReader, readText } from './line-reader.ts';
import { isAfter, type LogFile, type Moment, minutesBetween } from './moment.ts';
import type { Sign, Signature } from './signature.ts';

export interface Span {
  count: number;
  first: Moment;
  last: Moment;
}

/** All lines of one signature. */
export interface Sighting<S extends Signature = Signature> extends Span {
  signature: S;
  subject?: string;
  reason?: ImageError;
  /** The latest of them, with no cure in between. */
  spell: Span;
  /** How often it came back after a cure. */
  relapses: number;
  /** How many of its cures the file had shown at the line that was read last. */
  cures: number;
}

/** What the logs of one host hold. Its size does not depend on theirs. */
export interface Tally {
  lines: number;
  /** By signature, and then by the subject or reason in the line. */
  sightings: Map<Signature, Map<string, Sighting>>;
}

/** A console parts its messages with carriage returns alone. A single one belongs to a message, as in a bad `#!` line. */
const REDRAWN = /\r[^\r]+\r+[^\r]/;
/** Further subjects of one signature take the place of the oldest. */
const MOST_SUBJECTS = 8;
/** While the API server or the runtime is away, the kubelet says so every few seconds. */
export const OUTAGE_GAP_MINUTES = 2;

export function emptyTally(): Tally {
  return { lines: 0, sightings: new Map() };
}

export function sightingsOf({ sightings }: Tally): Sighting[] {
  return [...sightings.values()].flatMap((variants) => [...variants.values()]);
}

/** Adds a file to its host's tally, once it is closed. */
export function tallyReader(path: string, form: Form, host: Tally): LineReader {
  const file: LogFile = { ...form, path };
  const tally = emptyTally();
  const direction = form.newestFirst ? -1 : 1;
  const shown = new Map<Sign, number>();
  let run = 0;
  let latest: Parameters<LineReader['read']> | undefined;

  const read: LineReader['read'] = (bytes, start, end, line) => {
    if (end - start <= 1) return;
    const match = classify(bytes, start, end);
    if (match && REDRAWN.test(match.text)) {
      for (const part of match.text.split('\r')) readText({ read }, part, line);
      return;
    }
    tally.lines += 1;
    if (!latest || !form.newestFirst) latest = [bytes, start, end, line];
    if (!match) return;
    const { signature, subject, reason, text } = match;
    if (signature.kind === 'restart') run += direction;
    if (signature.kind === 'milestone') for (const sign of signature.shows) shown.set(sign, (shown.get(sign) ?? 0) + 1);
    const cures =
      signature.kind === 'fault' ? signature.curedBy.reduce((sum, sign) => sum + (shown.get(sign) ?? 0), 0) : 0;
    const moment = { file, line, order: direction * tally.lines, text, run };
    const spell = { count: 1, first: moment, last: moment };
    add(tally, { signature, subject, reason, count: 1, first: moment, last: moment, spell, relapses: 0, cures });
  };
  return {
    read,
    close() {
      if (latest) {
        const [bytes, start, end, line] = latest;
        file.end = {
          file,
          line,
          order: form.newestFirst ? -1 : tally.lines,
          text: bytes.toString('utf8', start, end),
          run,
        };
      }
      host.lines += tally.lines;
      for (const sighting of sightingsOf(tally)) add(host, sighting);
    },
  };
}

function add({ sightings }: Tally, sighting: Sighting): void {
  const variants = sightings.get(sighting.signature) ?? new Map<string, Sighting>();
  const key = sighting.reason?.cause ?? sighting.subject ?? '';
  const known = variants.get(key);
  if (known) {
    merge(known, sighting);
    return;
  }
  sightings.set(sighting.signature, variants.set(key, sighting));
  if (variants.size <= MOST_SUBJECTS) return;
  const [oldest] = [...variants].reduce((a, b) => (isAfter(a[1].last, b[1].last) ? b : a));
  variants.delete(oldest);
}

function merge(known: Sighting, next: Sighting): void {
  const { spell, signature } = known;
  const sameFile = spell.last.file === next.last.file;
  const cured = sameFile && known.cures !== next.cures;
  // In a file that runs backwards, the latest spell is the first to be read.
  const earlier = sameFile && !isAfter(next.last, spell.last);
  const left = earlier && spell.first !== known.first;
  const gap = (): number => (earlier ? minutesBetween(next.last, spell.first) : minutesBetween(spell.last, next.first));
  const paused = signature.kind === 'fault' && signature.outage && gap() > OUTAGE_GAP_MINUTES;
  if (!cured && !left && !paused) extend(spell, next.spell);
  else if (isAfter(next.last, spell.last)) known.spell = next.spell;
  extend(known, next);
  known.relapses += next.relapses + Number(cured);
  known.cures = next.cures;
}

function extend(span: Span, { count, first, last }: Span): void {
  span.count += count;
  if (isAfter(span.first, first)) span.first = first;
  if (!isAfter(span.last, last)) span.last = last;
}
