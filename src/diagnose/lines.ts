import { continues, type Form, formOf, gapAfter, type Wrap } from './form.ts';
import { limitGarbage } from './garbage.ts';
import { jsonStringReader } from './json-strings.ts';
import { LINE_BYTES, type LineReader, readText } from './line-reader.ts';

const NEWLINE = 0x0a;
/** The start of a log, from which its form is told. */
const HEAD = { lines: 400, bytes: 256 * 1024 };

/** Reads a log line by line, and keeps no more of it than one chunk and the start of one line. */
export async function readLines(chunks: AsyncIterable<Buffer>, reader: LineReader): Promise<void> {
  const strings = jsonStringReader(reader);
  let line = 1;
  let rest: Buffer = Buffer.alloc(0);
  let state: 'start' | 'read' | 'json' = 'start';

  function begin(bytes: Buffer, start: number, end: number): void {
    const limit = Math.min(end, start + LINE_BYTES);
    state = strings.holdsLog(bytes, start, limit) ? 'json' : 'read';
    if (state === 'json') strings.write(bytes, start, end, line);
    else reader.read(bytes, start, limit, line);
  }
  function take(chunk: Buffer, start: number, end: number, ends: boolean): void {
    if (state === 'json') strings.write(chunk, start, end, line);
    else if (state === 'start' && ends && rest.length === 0) begin(chunk, start, end);
    else if (state === 'start') {
      rest = Buffer.concat([rest, chunk.subarray(start, end)]);
      if (!ends && rest.length < LINE_BYTES) return;
      begin(rest, 0, rest.length);
      rest = Buffer.alloc(0);
    }
    if (!ends) return;
    if (state === 'json') strings.endLine(line);
    state = 'start';
    line += 1;
  }

  try {
    for await (const chunk of chunks) {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
        take(chunk, start, end, true);
        start = end + 1;
      }
      take(chunk, start, chunk.length, false);
      limitGarbage(chunk.length);
    }
  } finally {
    take(rest, 0, 0, true);
    reader.close();
  }
}

/** Holds the first lines back until they have shown the log's form, and then passes on whole lines. */
export function formReader(open: (form: Form) => LineReader): LineReader {
  const head: { text: string; line: number }[] = [];
  let size = 0;
  let reader: LineReader | undefined;

  function release(): LineReader {
    const form = formOf(head.map(({ text }) => text));
    const opened = form.wrap ? unwrapping(open(form), form.wrap) : open(form);
    for (const { text, line } of head.splice(0)) readText(opened, text, line);
    return opened;
  }
  return {
    read(bytes, start, end, line) {
      if (reader) return reader.read(bytes, start, end, line);
      head.push({ text: textOf(bytes, start, end), line });
      size += end - start;
      if (head.length >= HEAD.lines || size >= HEAD.bytes) reader = release();
    },
    close: () => (reader ?? release()).close(),
  };
}

function unwrapping(reader: LineReader, wrap: Wrap): LineReader {
  let [whole, piece, first] = ['', '', 0];
  return {
    read(bytes, start, end, line) {
      const text = textOf(bytes, start, end);
      if (whole.length < LINE_BYTES && continues(piece, text, wrap)) whole += gapAfter(piece, wrap) + text;
      else {
        readText(reader, whole, first);
        [whole, first] = [text, line];
      }
      piece = text;
    },
    close() {
      readText(reader, whole, first);
      reader.close();
    },
  };
}

function textOf(bytes: Buffer, start: number, end: number): string {
  return bytes.toString('utf8', start, end).replace(/^\uFEFF|\r$/g, '');
}
