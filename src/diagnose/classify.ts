import { stripVTControlCharacters } from 'node:util';
import { type ImageError, imageErrorIn } from '../model/image-errors.ts';
import { programOf } from './moment.ts';
import { phraseFinder } from './phrases.ts';
import type { Signature } from './signature.ts';
import { NODE_PROGRAMS } from './signatures/errors.ts';
import { SIGNATURES } from './signatures/index.ts';

export interface Match {
  signature: Signature;
  /** The line as a person would read it. */
  text: string;
  /** What the signature's pattern captured. For a line that none knows, the program that wrote it. */
  subject?: string;
  reason?: ImageError;
}

/** Colour codes may split a phrase, and the journal's JSON gives such a message as a list of bytes. */
const ENCODED = -1;
const finder = phraseFinder([
  ...['\x1b', '"MESSAGE":[', '"MESSAGE" : ['].map((text) => ({ text, tag: ENCODED })),
  ...SIGNATURES.flatMap(({ says }, tag) => says.map((text) => ({ text, tag }))),
]);

/** A line that holds no phrase is never decoded, and meets no regular expression. */
export function classify(bytes: Buffer, start: number, end: number): Match | undefined {
  let candidates = finder.find(bytes, start, end);
  if (!candidates) return undefined;
  const raw = bytes.toString('utf8', start, end);
  const text = readable(raw);
  if (text !== raw) {
    const plain = Buffer.from(text);
    candidates = finder.find(plain, 0, plain.length) ?? [];
  }
  const bare = text.replaceAll('\\', '');
  for (const index of candidates) {
    const signature = SIGNATURES[index];
    const also = signature?.also?.exec(bare);
    if (!signature || also === null || signature.unless?.test(bare)) continue;
    if (signature.kind === 'error' || signature.kind === 'output') {
      const program = programOf(text);
      return NODE_PROGRAMS.test(program) ? { signature, text, subject: program } : undefined;
    }
    const subject = also?.slice(1).find(Boolean);
    if (signature.kind !== 'fault' || !signature.withImageError) return { signature, text, subject };
    const reason = imageErrorIn(bare);
    if (reason) return { signature, text, subject, reason };
  }
  return undefined;
}

function readable(raw: string): string {
  const line = raw.includes('"MESSAGE"') ? (journalEntry(raw) ?? raw) : raw;
  const plain = line.includes('\x1b') ? stripVTControlCharacters(line) : line;
  return plain.replaceAll('\0', '').replaceAll('\u00a0', ' ');
}

/** A line of `journalctl -o json`, in the short form. Its other fields, such as the command line, must not match. */
function journalEntry(raw: string): string | undefined {
  try {
    const entry = JSON.parse(raw.slice(raw.indexOf('{')));
    const message = Array.isArray(entry.MESSAGE) ? Buffer.from(entry.MESSAGE).toString() : String(entry.MESSAGE);
    const time = new Date(Number(entry.__REALTIME_TIMESTAMP) / 1000).toJSON();
    const program = entry.SYSLOG_IDENTIFIER ?? entry._COMM;
    return [time, entry._HOSTNAME, program && `${program}[${entry._PID ?? 0}]:`, message].filter(Boolean).join(' ');
  } catch {
    return undefined;
  }
}
