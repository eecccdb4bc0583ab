import type { Digest, RawFiles } from './host.ts';

export type ProgramHeader =
  | {
      format: 'elf';
      architecture: string;
      loader?: string /** The size that its own headers promise. */;
      leastSize: number;
    }
  | { format: 'script'; interpreterLine: string }
  | { format: 'other'; looksLike: string };

const ARCHITECTURES: Readonly<Record<number, string>> = {
  3: 'i386',
  21: 'ppc64le',
  22: 's390x',
  40: 'arm',
  62: 'x86_64',
  183: 'aarch64',
  243: 'riscv64',
  258: 'loongarch64',
};

/** Snapshots store these words. */
export const TEXTS = {
  page: 'an HTML or XML page',
  markedScript: 'a script with a byte order mark before its #! line',
  plain: 'text without a #! line',
};

/** Matched against the first bytes, read as Latin-1. */
const OTHER_FORMATS: readonly [RegExp, string][] = [
  [/^\s*</, TEXTS.page],
  [/^\xef\xbb\xbf#!/, TEXTS.markedScript],
  [/^.\x8b|^\xfd7zXZ|^PK|^\(\xb5\/\xfd|^.{257}ustar/s, 'an archive'],
  [/^MZ/, 'a Windows program'],
  [/^\xcf\xfa\xed\xfe|^\xca\xfe\xba\xbe/, 'a macOS program'],
  [/^[\s -~]*$/, TEXTS.plain],
];
const PT_INTERP = 3;
/** Enough for the whole of a usual ELF header, with its table and the name of its loader. */
const HEAD_BYTES = 2048;

/** What the kernel reads of a file to decide whether it can run it. */
export const programHeader: Digest<string, ProgramHeader> = {
  id: 'program-header',
  compute(files, path) {
    const head = files.readBytes(path, 0, HEAD_BYTES);
    const text = head.toString('latin1', 0, 512);
    if (text.startsWith('\x7fELF')) return elfHeader(files, path, head);
    if (text.startsWith('#!'))
      return { format: 'script', interpreterLine: head.toString('utf8', 0, 512).slice(2).split('\n')[0] ?? '' };
    return {
      format: 'other',
      looksLike: OTHER_FORMATS.find(([pattern]) => pattern.test(text))?.[1] ?? 'data of an unknown kind',
    };
  },
};

function elfHeader(files: RawFiles, path: string, head: Buffer): ProgramHeader {
  if (head.length < 64) return { format: 'elf', architecture: 'unknown', leastSize: 64 };
  const [wide, littleEndian] = [head[4] === 2, head[5] === 1];
  const half = (at: number): number => (littleEndian ? head.readUInt16LE(at) : head.readUInt16BE(at));
  const architecture = ARCHITECTURES[half(18)] ?? `machine type ${half(18)}`;
  if (!wide) return { format: 'elf', architecture, leastSize: 52 };

  const long = (bytes: Buffer, at: number): number =>
    Number(littleEndian ? bytes.readBigUInt64LE(at) : bytes.readBigUInt64BE(at));
  const [tableAt, entrySize, count] = [Math.min(long(head, 32), 2 ** 40), 56, Math.min(half(56), 256)];
  const bytesAt = (at: number, length: number): Buffer =>
    at + length <= head.length ? head.subarray(at, at + length) : files.readBytes(path, at, length);
  const table = bytesAt(tableAt, entrySize * count);
  let leastSize = tableAt + entrySize * count;
  let loader: string | undefined;
  for (let at = 0; at + entrySize <= table.length; at += entrySize) {
    const [offset, size] = [Math.min(long(table, at + 8), 2 ** 40), long(table, at + 32)];
    if (size > 0) leastSize = Math.max(leastSize, offset + size);
    if ((littleEndian ? table.readUInt32LE(at) : table.readUInt32BE(at)) === PT_INTERP) {
      loader = bytesAt(offset, Math.min(size, 4096)).toString().split('\0')[0];
    }
  }
  return { format: 'elf', architecture, loader, leastSize };
}
