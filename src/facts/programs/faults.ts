import { posix } from 'node:path';
import { type Entry, exists, type Host, ifCaptured } from '../../host/host.ts';
import { type ProgramHeader, programHeader } from '../../host/program-header.ts';
import type { Evidence } from '../../model/evidence.ts';
import { shellQuote } from '../../model/text.ts';
import type { MountTable } from '../system/mounts.ts';

/** Why a program cannot run. `problem` completes "PATH ...". */
export interface ProgramFault {
  /** `missing` means nothing of that name lies where it is sought; the caller knows the fix. */
  kind: 'missing' | 'dangling' | 'folder' | 'mode' | 'content' | 'interpreter' | 'noexec' | 'library';
  problem: string;
  fix?: string;
  commands?: string[];
  evidence?: Evidence;
  /** Of the mount that forbids it to run. */
  mountPoint?: string;
}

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

export function accessFault({ mounts }: Machine, path: string, entry: Entry): ProgramFault | undefined {
  if (entry.type === 'directory') {
    const fix = `If the program belongs at ${path} itself, move that folder away and install it there.`;
    return { kind: 'folder', problem: 'is a folder, not a program', fix };
  }
  if (entry.type !== 'file') {
    const fix = `Install the program at ${path}, in its place.`;
    return { kind: 'mode', problem: `is a ${entry.type}, not a program`, fix };
  }
  if ((entry.mode & 0o111) === 0) {
    const command = `chmod 755 ${shellQuote(entry.realPath)}`;
    return {
      kind: 'mode',
      problem: `is not executable (mode ${entry.mode.toString(8)})`,
      fix: 'Make it executable.',
      commands: [command],
    };
  }
  const mount = mounts?.holding(entry.realPath);
  if (!mount?.options.includes('noexec')) return undefined;
  return {
    kind: 'noexec',
    problem: `lies on ${mount.point}, which is mounted noexec`,
    fix: `Remount ${mount.point} with exec, and take noexec out of its line in /etc/fstab or its mount unit. Or install the program on another file system.`,
    commands: [`mount -o remount,exec ${shellQuote(mount.point)}`],
    evidence: mount.source,
    mountPoint: mount.point,
  };
}

export function contentFault(
  { host, architecture }: Machine,
  path: string,
  entry: Entry,
  header: ProgramHeader,
): ProgramFault | undefined {
  const damaged = (problem: string): ProgramFault => ({
    kind: 'content',
    problem,
    fix: `Download or install ${path} again${architecture ? `, for linux/${inDownloads(architecture)}` : ''}, and compare its checksum with the published one.`,
  });
  if (entry.size === 0) return damaged('is empty');
  if (header.format === 'script') return undefined;
  if (header.format === 'other') {
    if (header.looksLike.includes('#!')) {
      const fix = `If ${path} is a script, make #!/bin/sh or the like its very first bytes. If it is a failed download, download it again.`;
      return { kind: 'content', problem: `is ${header.looksLike}, not a program`, fix };
    }
    return damaged(`is ${header.looksLike}, not a program`);
  }
  if (entry.size < header.leastSize)
    return damaged(`is truncated: it has ${entry.size} of at least ${header.leastSize} bytes`);
  if (architecture && header.architecture !== architecture && header.architecture !== ALSO_RUNS[architecture]) {
    const emulated = ifCaptured(() => exists(host, `/proc/sys/fs/binfmt_misc/qemu-${header.architecture}`));
    return emulated ? undefined : damaged(`is built for ${header.architecture}, and this host is ${architecture}`);
  }
  const { loader } = header;
  if (loader === undefined || ifCaptured(() => exists(host, loader)) !== false) return undefined;
  const fix = `Install a build of ${posix.basename(path)} for this distribution, or a static one.`;
  return { kind: 'interpreter', problem: `needs the loader ${loader}, which does not exist`, fix };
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
