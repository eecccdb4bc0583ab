/** The rest of a longer line is not read. */
export const LINE_BYTES = 16 * 1024;

/** One stage on a line's way from a file to its host's tally. */
export interface LineReader {
  /** One line without its end. `line` is where it stands in the file. */
  read(bytes: Buffer, start: number, end: number, line: number): void;
  close(): void;
}

export function readText(reader: Pick<LineReader, 'read'>, text: string, line: number): void {
  const bytes = Buffer.from(text);
  reader.read(bytes, 0, Math.min(bytes.length, LINE_BYTES), line);
}
