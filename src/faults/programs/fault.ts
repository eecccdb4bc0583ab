import { posix } from 'node:path';
import { inDownloads, type ProgramFault } from '../../facts/programs/faults.ts';
import type { Program } from '../../facts/programs/finder.ts';
import type { CauseId } from '../../model/causes/index.ts';
import { type Fix, makeExecutable, run, strip } from '../../model/fix.ts';

export interface WordedFault {
  cause: CauseId;
  /** Completes "PATH ...". */
  reason: string;
  /** Absent where there is no such file, since only the caller knows where it comes from. */
  fix?: Fix;
}

/** What to say of a program that cannot run. The line that shows it is `fault.evidence`. */
export function wordFault({ name, path = name }: Pick<Program, 'name' | 'path'>, fault: ProgramFault): WordedFault {
  const worded = (cause: CauseId, reason: string, fix: Fix): WordedFault => ({ cause, reason, fix });
  const broken = (reason: string, text: string): WordedFault => worded('program-cannot-run', reason, { text });
  const again = (architecture?: string): string =>
    `Download or install ${path} again${architecture ? `, for linux/${inDownloads(architecture)}` : ''}, and compare its checksum with the published one.`;
  switch (fault.kind) {
    case 'missing':
    case 'dangling':
      return { cause: 'program-missing', reason: fault.reason };
    case 'not-a-file':
      return broken(
        `is a ${fault.type.replace('directory', 'folder')}, not a program`,
        `If the program belongs at ${path} itself, move that ${fault.type} away and install it there.`,
      );
    case 'mode': {
      const fix = fault.looksLike
        ? {
            text: `Leave its mode alone: ${path} is ${fault.looksLike}, not a program. Name or install the one that is meant.`,
          }
        : { text: 'Make it executable.', steps: [makeExecutable(path)] };
      return worded('program-not-executable', `is not executable (mode ${fault.mode.toString(8)})`, fix);
    }
    case 'noexec':
      return worded('program-not-executable', `lies on ${fault.point}, which is mounted noexec`, {
        text: `Remount ${fault.point} with exec, and take noexec out of its line in /etc/fstab or its mount unit.`,
        alternatives: ['Install the program on another file system.'],
        steps: [run('mount', '-o', 'remount,exec', fault.point)],
      });
    case 'empty':
      return broken('is empty', again(fault.host));
    case 'format': {
      const text = fault.mayBeScript
        ? `If ${path} is a script, make #!/bin/sh or the like its very first bytes. If it is a failed download, download it again.`
        : again(fault.host);
      const cause = fault.isText ? 'program-is-text' : 'program-cannot-run';
      return worded(cause, `is ${fault.looksLike}, not a program`, { text });
    }
    case 'truncated':
      return broken(`is truncated: it has ${fault.size} of at least ${fault.leastSize} bytes`, again(fault.host));
    case 'architecture':
      return broken(`is built for ${fault.builtFor}, and this host is ${fault.host}`, again(fault.host));
    case 'loader':
      return worded('library-missing', `needs the loader ${fault.loader}, which does not exist`, {
        text: `Install a build of ${posix.basename(path)} for this distribution, or a static one.`,
      });
    case 'library':
      return worded('library-missing', `cannot load its libraries: ${fault.error}`, {
        text: 'Install the library that it names.',
        alternatives: [`Install a build of ${name} that is static or made for this distribution.`],
      });
    case 'crlf':
      return worded(
        'program-cannot-run',
        'has Windows (CRLF) line ends, so the interpreter that its first line names does not exist',
        { text: 'Convert it to Unix line ends.', steps: [strip(path, 'carriage-returns')], restores: true },
      );
    case 'interpreter':
      return broken(
        `needs the interpreter ${fault.name}, which ${wordFault(fault, fault.fault).reason}`,
        `Install ${fault.name}, or correct the first line of ${path}.`,
      );
  }
}
