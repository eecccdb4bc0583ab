import type { ImageError } from '../model/image-errors.ts';
import { classify, LINE_BYTES } from './classify.ts';
import { isAfter, type Moment } from './moment.ts';
import type { Signature } from './signature.ts';

/** All lines of one signature. */
export interface Sighting<S extends Signature = Signature> {
  signature: S;
  subject?: string;
  reason?: ImageError;
  count: number;
  first: Moment;
  last: Moment;
}

/** What the logs of one host hold. Its size does not depend on theirs. */
export interface Tally {
  lines: number;
  /** By signature, and then by the subject or reason in the line. */
  sightings: Map<Signature, Map<string, Sighting>>;
}

const NEWLINE = 0x0a;
/** A console parts its messages with carriage returns alone. A single one belongs to a message, as in a bad `#!` line. */
const REDRAWN = /\r[^\r]+\r+[^\r]/;
/** Further subjects of one signature take the place of the oldest. */
const MOST_SUBJECTS = 8;

export function emptyTally(): Tally {
  return { lines: 0, sightings: new Map() };
}

export function sightingsOf({ sightings }: Tally): Sighting[] {
  return [...sightings.values()].flatMap((variants) => [...variants.values()]);
}

export interface LineReader {
  /** One line without its end. `line` is where it stands in the file. */
  read(bytes: Buffer, start: number, end: number, line: number): void;
  /** Adds the file to its host's tally. */
  close(): void;
}

export function lineReader(path: string, host: Tally): LineReader {
  const file = emptyTally();
  let run = 0;
  const read: LineReader['read'] = (bytes, start, end, line) => {
    const match = classify(bytes, start, Math.min(end, start + LINE_BYTES));
    if (match && REDRAWN.test(match.text)) {
      for (const part of match.text.split('\r')) read(Buffer.from(part), 0, Buffer.byteLength(part), line);
      return;
    }
    if (end - start > 1) file.lines += 1;
    if (!match) return;
    const { signature, subject, reason, text } = match;
    if (signature.kind === 'restart') run += 1;
    const moment = { path, line, order: file.lines, text, run };
    add(file, { signature, subject, reason, count: 1, first: moment, last: moment });
  };
  return {
    read,
    close() {
      host.lines += file.lines;
      for (const sighting of sightingsOf(file)) add(host, sighting);
    },
  };
}

function add({ sightings }: Tally, sighting: Sighting): void {
  const variants = sightings.get(sighting.signature) ?? new Map<string, Sighting>();
  const key = sighting.reason?.cause ?? sighting.subject ?? '';
  const known = variants.get(key);
  if (known) {
    known.count += sighting.count;
    if (isAfter(known.first, sighting.first)) known.first = sighting.first;
    if (!isAfter(known.last, sighting.last)) known.last = sighting.last;
    return;
  }
  if (variants.size === MOST_SUBJECTS) variants.delete(variants.keys().next().value ?? '');
  sightings.set(sighting.signature, variants.set(key, sighting));
}

/** Reads a log line by line, and keeps no more of it than one chunk and the start of one line. */
export async function readLines(chunks: AsyncIterable<Buffer>, reader: LineReader): Promise<void> {
  let line = 0;
  let rest: Buffer = Buffer.alloc(0);
  const keep = (part: Buffer): Buffer => Buffer.concat([rest, part], Math.min(rest.length + part.length, LINE_BYTES));
  try {
    for await (const chunk of chunks) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        line += 1;
        if (rest.length === 0) reader.read(chunk, start, end, line);
        else {
          const whole = keep(chunk.subarray(start, end));
          reader.read(whole, 0, whole.length, line);
          rest = Buffer.alloc(0);
        }
        start = end + 1;
      }
      rest = keep(chunk.subarray(start));
    }
  } finally {
    reader.read(rest, 0, rest.length, line + 1);
    reader.close();
  }
}
