import { closeSync, constants, openSync, readdirSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { CannotLook, codeOf, messageOf } from '../model/errors.ts';
import { LIMITS, sizeText } from '../model/limits.ts';
import type { Entry, FileText, Missing, RawFiles } from './host.ts';
import { type Found, type Locate, pathResolver, type Resolver } from './resolve.ts';

const NULL_DEVICE: Entry = { type: 'device', realPath: '/dev/null', mode: 0o666, uid: 0, size: 0, modified: 0 };
const CHUNK_BYTES = 64 * 1024;

/** The files under `root`, which is '' for this machine. `whenMissing` may throw, to turn an absence into a doubt. */
export function diskFiles(
  root: string | Locate,
  whenMissing: (realPath: string) => void = () => undefined,
  known?: Resolver,
): RawFiles {
  const locate: Locate = typeof root === 'string' ? (realPath) => root + realPath : root;
  const resolver = known ?? pathResolver(locate);

  function find(path: string, followLast = true): Found | Missing {
    const found = resolver.resolve(path, followLast);
    if (found.type === 'missing' && found.realPath !== NULL_DEVICE.realPath) whenMissing(found.realPath);
    return found;
  }

  function stat(path: string): Entry | Missing {
    const found = find(path);
    // Masked units link to /dev/null, and few trees hold a /dev.
    if (found.realPath === NULL_DEVICE.realPath) return NULL_DEVICE;
    if (found.type === 'missing') return found;
    const { realPath, stats } = found;
    const { uid, size, mtimeMs } = stats;
    return { type: typeOf(stats), realPath, mode: stats.mode & 0o7777, uid, size, modified: Math.floor(mtimeMs) };
  }

  function read(path: string): FileText {
    const entry = stat(path);
    if (entry === NULL_DEVICE) return { text: '' };
    if (entry.type === 'missing') return { missing: true, problem: entry.problem };
    if (entry.type === 'directory') return { missing: false, problem: 'is a folder' };
    const limit = entry.realPath.startsWith('/proc/') ? LIMITS.kernelFileBytes : LIMITS.fileBytes;
    // Files in /proc claim to be empty, so the size alone does not keep the limit.
    const bytes = entry.size > limit ? undefined : readRange(open(path, entry), 0, limit + 1);
    if (!bytes || bytes.length > limit) throw tooLarge(path, limit);
    return { text: bytes.toString() };
  }

  function open(path: string, entry = stat(path)): number {
    if (entry.type === 'missing') throw new CannotLook(`${path} ${entry.problem}`);
    if (entry.type !== 'file') throw new CannotLook(`${path} is a ${entry.type}, not a file`);
    return openSync(locate(entry.realPath), constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  }

  function* pieces(path: string): Generator<string> {
    const descriptor = explained((asked) => open(asked))(path);
    const readOn = explained(() => readSync(descriptor, chunk, 0, CHUNK_BYTES, null));
    try {
      let [rest, total] = ['', 0];
      for (let count = readOn(path); count > 0; count = readOn(path)) {
        total += count;
        if (total > LIMITS.kernelFileBytes) throw tooLarge(path, LIMITS.kernelFileBytes);
        const text = chunk.toString('latin1', 0, count);
        const end = text.lastIndexOf('\n') + 1;
        if (end > 0) yield rest + text.slice(0, end);
        rest = end > 0 ? text.slice(end) : rest + text;
      }
      if (rest !== '') yield rest;
    } finally {
      closeSync(descriptor);
    }
  }

  function readLink(path: string): string | undefined {
    const found = find(path, false);
    return found.type === 'found' && found.stats.isSymbolicLink() ? readlinkSync(locate(found.realPath)) : undefined;
  }

  function list(path: string): string[] {
    const entry = stat(path);
    return entry.type === 'directory' ? readdirSync(locate(entry.realPath)).sort() : [];
  }

  return {
    stat: explained(stat),
    read: explained(read),
    readBytes: explained((path, offset: number, length: number) => readRange(open(path), offset, length)),
    pieces,
    readLink: explained(readLink),
    list: explained(list),
  };
}

const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

/** Closes the descriptor. */
function readRange(descriptor: number, offset: number, length: number): Buffer {
  const parts: Buffer[] = [];
  try {
    for (let total = 0; total < length; ) {
      const count = readSync(descriptor, chunk, 0, Math.min(CHUNK_BYTES, length - total), offset + total);
      if (count === 0) break;
      const part = Buffer.allocUnsafe(count);
      chunk.copy(part, 0, 0, count);
      parts.push(part);
      total += count;
    }
  } finally {
    closeSync(descriptor);
  }
  return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
}

function tooLarge(path: string, limit: number): CannotLook {
  return new CannotLook(`${path} is larger than the limit of ${sizeText(limit)}`);
}

function typeOf(stats: Stats): Entry['type'] {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'directory';
  if (stats.isSocket()) return 'socket';
  return stats.isFIFO() ? 'pipe' : 'device';
}

/** Words a failed system call for the operator, with the host's path in place of ours. */
function explained<Rest extends unknown[], T>(
  look: (path: string, ...rest: Rest) => T,
): (path: string, ...rest: Rest) => T {
  return (path, ...rest) => {
    try {
      return look(path, ...rest);
    } catch (error) {
      const code = codeOf(error);
      if (code === undefined) throw error;
      const denied = code === 'EACCES' || code === 'EPERM';
      if (denied && process.getuid?.() !== 0) throw new CannotLook(`reading ${path} needs root`);
      throw new CannotLook(`${path} cannot be read (${messageOf(error).split(',')[0]})`);
    }
  };
}
