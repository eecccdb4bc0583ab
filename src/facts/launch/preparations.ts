import { posix } from 'node:path';
import type { Evidence } from '../../model/evidence.ts';
import { isOpaque, OPAQUE } from '../syntax/argument.ts';
import { filledBy, names, placed, targetsOf, unpackedInto, writableVolumes } from './operands.ts';

/** A command that runs before the daemon: in `ExecStartPre=`, a wrapper or a helper unit. A redirection is the program `>`. */
export interface Preparation {
  /** The base name. */
  program: string;
  args: string[];
  /** What relative paths in `args` start from. */
  folder: string;
  source: Evidence;
  /** Its path, if it is a script that the agent does not follow. */
  script?: string;
  /** Its real path, if it is a compiled program. */
  compiled?: string;
  /** It stands for a whole unit whose scripts were too much to read. */
  unread?: true;
  /** It belongs to a oneshot that the daemon's unit pulls in. */
  ofHelper?: boolean;
}

interface Prepared {
  preparations: readonly Preparation[];
}

export const CONTAINER_TOOLS = ['docker', 'podman', 'ctr', 'nerdctl', 'rkt'];
const WRITERS = [
  '>',
  'touch',
  'cp',
  'mv',
  'ln',
  'install',
  'tee',
  'sed',
  'curl',
  'wget',
  'mount',
  'dd',
  'yq',
  'rsync',
  'mknod',
];
const READERS = [
  'cat',
  'test',
  '[',
  'grep',
  'ls',
  'stat',
  'echo',
  'printf',
  'logger',
  'restorecon',
  'chown',
  'chmod',
  'chcon',
  'rm',
  'mkdir',
];

/** The first preparation that runs `program`, with an argument that matches `argument` if that is given. */
export function runsFirst({ preparations }: Prepared, program: string, argument?: RegExp): Preparation | undefined {
  return preparations.find(
    (one) => one.program === program && (!argument || one.args.some((word) => argument.test(word))),
  );
}

/** The preparation that removes `path`, or a folder above it. */
export function removesFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  const doomed = [path, ...ancestors(path)];
  return preparations.find(
    ({ program, args, folder }) =>
      (['rm', 'unlink', 'mv'].includes(program) ||
        (program === 'find' && args.some((word) => /^-delete$|(?:^|\/)rm$/.test(word)))) &&
      args.some((word) => doomed.some((one) => names(placed(folder, word), one))),
  );
}

/** The preparation that makes the folder `path`, or one below it. */
export function makesFolderFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  return preparations.find(
    ({ program, args, folder }) =>
      ['mkdir', 'install'].includes(program) &&
      args
        .map((word) => placed(folder, word))
        .some((word) => [word, ...ancestors(word)].some((one) => names(one, path))),
  );
}

/** The preparation that may create or change `path`: a known writer, or an unknown program that is handed the path. */
export function writesFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  return preparations.find(({ program, args, folder }) => {
    if (READERS.includes(program) || (program === 'sed' && !args.some((word) => /^-\w*i|^--in-place/.test(word))))
      return false;
    if (filledBy(program, args, folder).some((target) => path.startsWith(posix.join(target, '/')))) return true;
    return targetsOf(program, args).some(
      (word) =>
        (WRITERS.includes(program) || !isOpaque(word)) && names(placed(folder, word.replace(/^[\w-]+=/, '')), path),
    );
  });
}

/** The same for a path that is missing, which an archive unpacked over the root or a container's volume may also bring. */
export function bringsFirst(prepared: Prepared, path: string): Preparation | undefined {
  const covers = (directory: string): boolean => path.startsWith(posix.join(directory, '/'));
  return (
    writesFirst(prepared, path) ??
    prepared.preparations.find(({ program, args }) =>
      CONTAINER_TOOLS.includes(program)
        ? args.includes('run') && writableVolumes(args).some(covers)
        : unpackedInto(program, args) === '/',
    )
  );
}

const ADDS_EXECUTE = /^(?:\d*[1357]\d{0,2}|(?:.*,)?[ugoa]*(?:-\w*)?[+=][rwst]*[xXugo].*|--reference.*)$/;

/** The preparation that may make `path` executable. */
export function chmodsFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  return preparations.find(({ program, args, folder }) => {
    if (program !== 'chmod' || !args.some((word) => ADDS_EXECUTE.test(word) || word === OPAQUE)) return false;
    const changed = args.some((word) => /^-\w*R|^--recursive$/.test(word)) ? [path, ...ancestors(path)] : [path];
    return args.some((word) => changed.some((one) => names(placed(folder, word), one)));
  });
}

/** The preparation that is known to change what the file at `path` holds. A helper unit would only write again what is there. */
export function editsFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  const editors = preparations.filter(
    ({ program, args, ofHelper }) =>
      !ofHelper &&
      WRITERS.includes(program) &&
      !['touch', 'mount'].includes(program) &&
      (program !== 'yq' || args.some((word) => /^-i|^--inplace/.test(word))),
  );
  return writesFirst({ preparations: editors }, path);
}

/** The preparation that mounts `point` again, with other options. */
export function remountsFirst({ preparations }: Prepared, point: string): Preparation | undefined {
  return preparations.find(
    ({ program, args }) =>
      program === 'mount' && args.some((word) => word.includes('remount')) && args.some((word) => names(word, point)),
  );
}

/** The preparation that stops a unit, or kills a program by its name. */
export function stopsFirst({ preparations }: Prepared, program: string, unit = ''): Preparation | undefined {
  return preparations.find(({ program: runs, args }) =>
    runs === 'systemctl'
      ? args.some((word) => ['stop', '--now'].includes(word)) &&
        args.some((word) => unit === word || unit === `${word}.service`)
      : ['pkill', 'killall'].includes(runs) && args.includes(program),
  );
}

function ancestors(path: string): string[] {
  return [...path.matchAll(/\//g)].slice(1).map(({ index }) => path.slice(0, index));
}
