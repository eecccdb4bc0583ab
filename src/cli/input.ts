import { resolve } from 'node:path';
import { diskFiles } from '../host/disk.ts';
import { CannotLook, UsageError } from '../model/errors.ts';
import { fileKind } from '../model/file-kind.ts';
import { sizeText } from '../model/limits.ts';
import { NOT_UTF8 } from '../model/text.ts';

/** Reads a file that the user named, on this machine. A pipe, a device or a file past the limit is refused. */
export function readInput(path: string, limitBytes: number): Buffer {
  const [files, whole] = [diskFiles(''), resolve(path)];
  try {
    const entry = files.stat(whole);
    if (entry.type === 'missing') throw new UsageError(`${path} ${entry.problem}`);
    if (entry.realPath === '/dev/null') return Buffer.alloc(0);
    if (entry.size > limitBytes) throw new UsageError(`${path} is larger than the limit of ${sizeText(limitBytes)}`);
    return files.readBytes(whole, 0, limitBytes);
  } catch (error) {
    throw error instanceof CannotLook ? new UsageError(error.message) : error;
  }
}

/** Without any byte order mark. */
export function readInputText(path: string, limitBytes: number): string {
  return new TextDecoder().decode(readInput(path, limitBytes));
}

/** For JSON, which is UTF-8 by definition. What Windows saved as UTF-16 is the usual exception. */
export function readJsonText(path: string, limitBytes: number): string {
  const bytes = readInput(path, limitBytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    const kind = fileKind(bytes.toString());
    throw new UsageError(`${path} ${kind && bytes.includes(0) ? `is ${kind}, and not JSON` : NOT_UTF8}`);
  }
}
