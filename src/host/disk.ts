import { closeSync, constants, openSync, readdirSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { CannotLook, codeOf, messageOf } from '../model/errors.ts';
import { LIMITS, sizeText } from '../model/limits.ts';
import type { Entry, FileText, Missing, RawFiles } from './host.ts';
import { hungMountGuard } from './hung-mounts.ts';
import { type Found, pathResolver } from './resolve.ts';

const NULL_DEVICE: Entry = { type: 'device', realPath: '/dev/null', mode: 0o666, uid: 0, size: 0, modified: 0 };
const CHUNK_BYTES = 64 * 1024;

/** The files under `root`, which is '' for this machine. `whenMissing` may throw, to turn an absence into a doubt. */
export function diskFiles(root: string, whenMissing: (realPath: string) => void = () => undefined): RawFiles {
  const resolver = pathResolver(root, hungMountGuard(root));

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
    const bytes = entry.size > limit ? undefined : readBytes(path, 0, limit + 1);
    if (!bytes || bytes.length > limit) throw new CannotLook(`${path} is larger than the limit of ${sizeText(limit)}`);
    return { text: bytes.toString() };
  }

  function readBytes(path: string, offset: number, length: number): Buffer {
    const entry = stat(path);
    if (entry.type === 'missing') throw new CannotLook(`${path} ${entry.problem}`);
    if (entry.type !== 'file') throw new CannotLook(`${path} is a ${entry.type}, not a file`);
    const descriptor = openSync(
      root + entry.realPath,
      constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW,
    );
    try {
      return readRange(descriptor, offset, length);
    } finally {
      closeSync(descriptor);
    }
  }

  function readLink(path: string): string | undefined {
    const found = find(path, false);
    return found.type === 'found' && found.stats.isSymbolicLink() ? readlinkSync(root + found.realPath) : undefined;
  }

  function list(path: string): string[] {
    const entry = stat(path);
    return entry.type === 'directory' ? readdirSync(root + entry.realPath).sort() : [];
  }

  return {
    stat: explained(stat),
    read: explained(read),
    readBytes: explained(readBytes),
    readLink: explained(readLink),
    list: explained(list),
  };
}

const chunk = Buffer.allocUnsafe(CHUNK_BYTES);

function readRange(descriptor: number, offset: number, length: number): Buffer {
  const parts: Buffer[] = [];
  for (let total = 0; total < length; ) {
    const count = readSync(descriptor, chunk, 0, Math.min(CHUNK_BYTES, length - total), offset + total);
    if (count === 0) break;
    parts.push(Buffer.from(chunk.subarray(0, count)));
    total += count;
  }
  return Buffer.concat(parts);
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
