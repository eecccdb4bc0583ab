import { type Entry, exists, type Host, ifCaptured } from '../../host/host.ts';
import { type ProgramHeader, programHeader, TEXTS } from '../../host/program-header.ts';
import type { Evidence } from '../../model/evidence.ts';
import { isGap } from '../fact.ts';
import type { MountTable } from '../system/mounts.ts';

/** Why a program cannot run. `host` is the host's architecture. */
export type ProgramFault = { evidence?: Evidence } & (
  | { kind: 'missing' | 'dangling'; reason: string }
  | { kind: 'not-a-file'; type: string }
  | { kind: 'mode'; mode: number /** Set where it is no program either. */; looksLike?: string }
  | { kind: 'noexec'; point: string }
  | { kind: 'empty'; host?: string }
  | { kind: 'format'; looksLike: string; isText: boolean; mayBeScript: boolean; host?: string }
  | { kind: 'truncated'; size: number; leastSize: number; host?: string }
  | { kind: 'architecture'; builtFor: string; host: string }
  | { kind: 'loader'; loader: string }
  | { kind: 'library'; error: string }
  | { kind: 'crlf' }
  | { kind: 'interpreter'; name: string; fault: ProgramFault }
);

export interface Machine {
  host: Host;
  architecture?: string;
  mounts?: MountTable;
}

/** What a kernel runs besides its own architecture. */
const ALSO_RUNS: Readonly<Record<string, string>> = { x86_64: 'i386', aarch64: 'arm' };

/** Releases name an architecture as Go does. */
export function inDownloads(architecture: string): string {
  return architecture.replace('x86_64', 'amd64').replace('aarch64', 'arm64');
}

export function accessFault({ host, mounts }: Machine, entry: Entry): ProgramFault | undefined {
  if (entry.type !== 'file') return { kind: 'not-a-file', type: entry.type };
  if ((entry.mode & 0o111) === 0) return { kind: 'mode', mode: entry.mode, looksLike: otherContent(host, entry) };
  const mount = mounts?.holding(entry.realPath);
  return mount?.options.includes('noexec') ? { kind: 'noexec', point: mount.point, evidence: mount.source } : undefined;
}

/** What a file holds, if it can be read and is no program. */
export function otherContent(host: Host, { realPath, size }: Entry): string | undefined {
  if (size === 0) return 'an empty file';
  try {
    const header = host.digest(programHeader, realPath);
    return header.format === 'other' ? header.looksLike : undefined;
  } catch (error) {
    if (isGap(error)) return undefined;
    throw error;
  }
}

export function contentFault(machine: Machine, { size }: Entry, header: ProgramHeader): ProgramFault | undefined {
  const host = machine.architecture;
  const has = (path: string): boolean | undefined => ifCaptured(() => exists(machine.host, path));
  if (size === 0) return { kind: 'empty', host };
  if (header.format === 'script') return undefined;
  if (header.format === 'other') {
    const { looksLike } = header;
    const mayBeScript = looksLike === TEXTS.plain || looksLike === TEXTS.markedScript;
    return { kind: 'format', looksLike, mayBeScript, isText: mayBeScript || looksLike === TEXTS.page, host };
  }
  const { leastSize, architecture: builtFor, loader } = header;
  if (size < leastSize) return { kind: 'truncated', size, leastSize, host };
  if (host && builtFor !== host && builtFor !== ALSO_RUNS[host])
    return has(`/proc/sys/fs/binfmt_misc/qemu-${builtFor}`) ? undefined : { kind: 'architecture', builtFor, host };
  return loader !== undefined && has(loader) === false ? { kind: 'loader', loader } : undefined;
}

export function hostArchitecture(host: Host): string | undefined {
  const named = ifCaptured(() => host.read('/proc/sys/kernel/arch').text)?.trim();
  if (named) return named.replace(/^i.86$/, 'i386').replace(/^armv.*/, 'arm');
  // Kernels before 6.1 lack that file. What the host boots with must fit it.
  for (const path of ['/usr/lib/systemd/systemd', '/lib/systemd/systemd', '/bin/sh']) {
    const header = ifCaptured(() => host.stat(path).type) === 'file' ? host.digest(programHeader, path) : undefined;
    // A 32-bit system may well run on a 64-bit kernel.
    if (header?.format === 'elf')
      return Object.values(ALSO_RUNS).includes(header.architecture) ? undefined : header.architecture;
  }
  return undefined;
}
