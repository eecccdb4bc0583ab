import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { messageOf, UsageError } from '../model/errors.ts';
import { sizeText } from '../model/limits.ts';
import { RECORD_BYTES } from '../model/service-record.ts';
import { formReader, readLines } from './lines.ts';
import { readRecord } from './records.ts';
import { emptyTally, type Tally, tallyReader } from './tally.ts';

export const INPUT_LIMITS = {
  /** Of all that is unpacked from gzip, which can grow a thousandfold. Plain logs have no limit. */
  unpackedBytes: 8 * 1024 ** 3,
  files: 100_000,
  hosts: 100,
  /** A gzipped log in a gzipped bundle in a gzipped bundle is five deep. */
  nesting: 6,
};

type Chunks = AsyncIterable<Buffer>;

/** In a folder or an archive, the files that are logs of a host. Those of pods hold the same words about other things. */
const LOG_NAME =
  /\.(?:log|txt|out|jsonl|ndjson|tar|tgz)\b|^(?:messages|syslog|journal|kubelet|containerd|crio|docker|console|dmesg)[^.]*(?:\.\d+|\.json)?(?:\.gz)?$/;
const OTHER_FOLDERS =
  /(?:^|\/)(?:containers|pods|namespaces|resources|rendered-assets|clusterapi|etc|proc|sys|usr|\.git)\//;
const RECORD = /(?:^|\/)(release-image(?:-pivot)?|node-image-pull|crio-configure|kubelet|bootkube)\.json$/;
const HOST_FOLDER = /(?:^|\/)(?:control-plane|nodes)\/([^/]+)\/|(?:^|\/)serial\/([^/]+?)(?:-serial)?\.log/;

const TAR_MAGIC_END = 262;
const UNREADABLE: readonly [magic: string, advice: string][] = [
  ['LPKSHHRH', 'is a binary journal; use: journalctl --file FILE'],
  ['\xfd7zXZ', 'is packed with xz; use: xz -dc FILE'],
  ['\x28\xb5\x2f\xfd', 'is packed with zstd; use: zstd -dc FILE'],
  ['BZh91AY', 'is packed with bzip2; use: bzip2 -dc FILE'],
  ['PK\x03\x04', 'is a zip archive; use: unzip -p FILE'],
];

/** Reads logs, folders and archives as streams, and writes nothing. */
export class LogInput {
  /** By host. The empty name is the host that the input is about. */
  readonly tallies = new Map<string, Tally>([['', emptyTally()]]);
  /** What could not be read to its end, while the rest could. */
  readonly gaps: { path: string; problem: string }[] = [];
  private files = 0;
  private unpacked = 0;

  constructor(private readonly limits = INPUT_LIMITS) {}

  async readPath(path: string): Promise<void> {
    try {
      if ((await stat(path)).isDirectory()) await this.readFolder(path, '');
      else await this.readStream(path, createReadStream(path));
    } catch (error) {
      throw error instanceof UsageError
        ? error
        : new UsageError(`cannot read ${path}: ${messageOf(error).split(',')[0]}`);
    }
  }

  async readStream(path: string, stream: Chunks, depth = 0): Promise<void> {
    if (depth > this.limits.nesting)
      throw new UsageError(`${path} is packed more than ${this.limits.nesting} levels deep`);
    const { head, chunks } = await peek(stream);
    if (head.startsWith('\x1f\x8b'))
      return this.tolerating(path, this.readStream(path, this.gunzip(chunks), depth + 1));
    if (head.slice(257, TAR_MAGIC_END) === 'ustar') return this.tolerating(path, this.readArchive(chunks, depth + 1));
    const advice = UNREADABLE.find(([magic]) => head.startsWith(magic))?.[1];
    if (advice) throw new Error(`it ${advice} | kubelet-preflight diagnose -`);
    const tally = this.tallyFor(path);
    const reader = formReader((form) => tallyReader(path, form, tally));
    const service = RECORD.exec(path)?.[1];
    if (!service || !head.trimStart().startsWith('[')) return readLines(chunks, reader);
    readRecord(`${service}.service`, await text(limited(chunks, path)), reader);
  }

  /** Links are not followed, and pipes and devices are not opened. */
  private async readFolder(root: string, folder: string): Promise<void> {
    const entries = await readdir(join(root, folder), { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const name = join(folder, entry.name);
      this.countFile();
      if (entry.isDirectory() && !OTHER_FOLDERS.test(`${name}/`))
        await this.tolerating(name, this.readFolder(root, name));
      if (entry.isFile() && isLog(name))
        await this.tolerating(name, this.readStream(name, createReadStream(join(root, name))));
    }
  }

  private async readArchive(chunks: Chunks, depth: number): Promise<void> {
    const archive = (await import('tar-stream')).default.extract();
    pipeline(Readable.from(chunks, { objectMode: false }), archive, () => undefined);
    for await (const entry of archive) {
      this.countFile();
      const { name, type } = entry.header;
      // Giving up on an entry would end the whole archive, so the reader gets an iterator that it cannot close.
      const iterator = (entry as Chunks)[Symbol.asyncIterator]();
      const content = { [Symbol.asyncIterator]: () => ({ next: () => iterator.next() }) };
      if (type === 'file' && isLog(name)) await this.tolerating(name, this.readStream(name, content, depth));
      while (!(await iterator.next()).done);
    }
  }

  private async *gunzip(chunks: Chunks): Chunks {
    const packed = Readable.from(chunks, { objectMode: false });
    for await (const chunk of pipeline(packed, createGunzip({ chunkSize: 64 * 1024 }), () => undefined)) {
      this.unpacked += chunk.length;
      if (this.unpacked > this.limits.unpackedBytes) {
        throw new UsageError(`the input unpacks to more than the limit of ${sizeText(this.limits.unpackedBytes)}`);
      }
      yield chunk;
    }
  }

  /** A bundle from a failing host is often cut short, and what came before the cut still counts. */
  private async tolerating(path: string, reading: Promise<void>): Promise<void> {
    try {
      await reading;
    } catch (error) {
      if (error instanceof UsageError) throw error;
      this.gaps.push({ path, problem: messageOf(error).split(',')[0] ?? '' });
    }
  }

  private countFile(): void {
    this.files += 1;
    if (this.files > this.limits.files) throw new UsageError(`the input has more than ${this.limits.files} files`);
  }

  private tallyFor(path: string): Tally {
    const host = HOST_FOLDER.exec(path)?.slice(1).find(Boolean) ?? '';
    const tally = this.tallies.get(host) ?? emptyTally();
    // The nameless host is always there, and does not count.
    if (this.tallies.set(host, tally).size - 1 > this.limits.hosts) {
      throw new UsageError(`the input has logs of more than ${this.limits.hosts} hosts`);
    }
    return tally;
  }
}

function isLog(name: string): boolean {
  return (
    !OTHER_FOLDERS.test(name) &&
    (LOG_NAME.test(basename(name)) || RECORD.test(name) || /^[^/.]+(?:\.gz|\.json)?$/.test(name))
  );
}

/** The first bytes, which tell the format, and the whole stream again. */
async function peek(stream: Chunks): Promise<{ head: string; chunks: Chunks }> {
  const iterator = stream[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < TAR_MAGIC_END) {
    const { done, value } = await iterator.next();
    if (done) break;
    start = Buffer.concat([start, value]);
  }
  async function* chunks(): Chunks {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head: start.toString('latin1', 0, TAR_MAGIC_END), chunks: chunks() };
}

async function* limited(chunks: Chunks, path: string): Chunks {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > RECORD_BYTES) throw new Error(`${path} is larger than the limit of ${sizeText(RECORD_BYTES)}`);
    yield chunk;
  }
}
