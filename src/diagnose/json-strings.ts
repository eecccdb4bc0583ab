import { LINE_BYTES, type LineReader, readText } from './line-reader.ts';
import { programOf } from './moment.ts';

/** Reads a log that stands inside JSON strings, as Ansible and the clouds' command runners print it. */
export interface JsonStringReader {
  /** Whether the line that begins so is JSON around a log, and not itself a line of one. */
  holdsLog(bytes: Buffer, start: number, end: number): boolean;
  /** The next part of such a line, which may be as long as the whole log. */
  write(bytes: Buffer, start: number, end: number, line: number): void;
  endLine(line: number): void;
}

const [QUOTE, BACKSLASH, COLON, LETTER_N, SPACE] = [0x22, 0x5c, 0x3a, 0x6e, 0x20];
const LOG_LINE = String.raw`(?:[A-Z][a-z]{2} +\d+ \d\d:|\d{4}-\d\d-\d\d[T ]\d\d:\S+ |[IWEF]\d{4} \d\d:|(?:\\t)?\[[\w .-]+\]|error\b|-- [A-Z])`;
/** A string or a list that begins with a line of a log, or a value in which one follows a line break. */
const AROUND_LOG = new RegExp(
  String.raw`^\s*\[?"${LOG_LINE}|[^\\]": ?\["${LOG_LINE}|"(?:std(?:out|err)|log)": ?"|^(?=\s*"[^:]|.*?[^\\]": ?").*?[^\\]\\n${LOG_LINE}`,
);
/** The journal's own JSON, and that of programs that log in it. */
const LOG_ENTRY = /"(?:MESSAGE|__CURSOR|ts|caller)" ?:/;

/** `JSON.parse` would need the whole document in memory, and nothing around it. */
export function jsonStringReader(reader: LineReader): JsonStringReader {
  const piece = Buffer.alloc(LINE_BYTES);
  let length = 0;
  let state: 'outside' | 'inside' | 'escape' | 'closed' = 'outside';
  let key = '';
  /** Ansible gives `stdout`, and then all of it again as `stdout_lines`. */
  let lastRead: string | undefined;

  function flush(line: number): void {
    if (length > 0 && key !== `${lastRead}_lines`) {
      readText(reader, unescaped(piece.toString('utf8', 0, length)), line);
      lastRead = key;
    }
    length = 0;
  }
  function keep(byte: number): void {
    if (length < LINE_BYTES) piece[length++] = byte;
  }
  function step(byte: number, line: number): void {
    if (state === 'inside') {
      if (byte === BACKSLASH) state = 'escape';
      else if (byte === QUOTE) state = 'closed';
      else keep(byte);
    } else if (state === 'escape') {
      if (byte === LETTER_N) flush(line);
      else for (const one of [BACKSLASH, byte]) keep(one);
      state = 'inside';
    } else if (byte !== SPACE) {
      if (state === 'closed' && byte === COLON) [key, length] = [piece.toString('latin1', 0, length), 0];
      flush(line);
      state = byte === QUOTE ? 'inside' : 'outside';
    }
  }
  return {
    holdsLog(bytes, start, end) {
      if (!hasBareQuote(bytes, start, end)) return false;
      const text = bytes.toString('latin1', start, end);
      if (lastRead !== undefined && /^\s+"/.test(text)) return true;
      return !programOf(text.slice(0, text.indexOf('"'))) && !LOG_ENTRY.test(text) && AROUND_LOG.test(text);
    },
    write(bytes, start, end, line) {
      for (let at = start; at < end; at += 1) step(bytes[at] as number, line);
    },
    endLine(line) {
      flush(line);
      state = 'outside';
    },
  };
}

/** Spares most lines the decoding: a log's own first quote follows a `=` or a word, and JSON's a bracket or nothing. */
function hasBareQuote(bytes: Buffer, start: number, end: number): boolean {
  let before = 0;
  for (let at = start; at < end; at += 1) {
    const byte = bytes[at] as number;
    if (byte === QUOTE) return before === 0 || before === 0x7b || before === 0x5b;
    if (byte > SPACE) before = byte;
  }
  return false;
}

function unescaped(text: string): string {
  try {
    return JSON.parse(`"${text}"`);
  } catch {
    // It was cut within an escape. Signatures are blind to backslashes.
    return text;
  }
}
