import { posix } from 'node:path';
import { matchesGlob } from '../../host/glob.ts';
import type { Evidence } from '../../model/evidence.ts';
import { fromFolder, isOpaque, OPAQUE } from './argument.ts';

/** A command that runs before the daemon: in `ExecStartPre=`, or in a wrapper. A redirection is the program `>`. */
export interface Preparation {
  /** The base name. */
  program: string;
  args: string[];
  /** What relative paths in `args` start from. */
  folder: string;
  source: Evidence;
}

interface Prepared {
  preparations: readonly Preparation[];
}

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
      (['rm', 'unlink', 'mv'].includes(program) || (program === 'find' && args.includes('-delete'))) &&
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
    const targets = ['cp', 'mv', 'ln', 'install'].includes(program) ? copyTargets(args) : args;
    return targets.some(
      (word) =>
        (WRITERS.includes(program) || !isOpaque(word)) && names(placed(folder, word.replace(/^[\w-]+=/, '')), path),
    );
  });
}

/** The preparation that is known to change what the file at `path` holds. */
export function editsFirst({ preparations }: Prepared, path: string): Preparation | undefined {
  const editors = preparations.filter(
    ({ program, args }) =>
      WRITERS.includes(program) &&
      !['touch', 'mount'].includes(program) &&
      (program !== 'yq' || args.some((word) => /^-i|^--inplace/.test(word))),
  );
  return writesFirst({ preparations: editors }, path);
}

/** In the root folder, where services start, a plain word is far more likely an option's value than a file. */
function placed(folder: string, word: string): string {
  return folder === '/' || word === '' || word.startsWith('-') ? word : fromFolder(folder, word);
}

/** The last word is the file itself, or the folder that receives it. */
function copyTargets(args: readonly string[]): string[] {
  const target = args.at(-1) ?? '';
  return [target, ...args.slice(0, -1).map((source) => `${target}/${posix.basename(source)}`)];
}

function ancestors(path: string): string[] {
  return [...path.matchAll(/\//g)].slice(1).map(({ index }) => path.slice(0, index));
}

function names(word: string, path: string): boolean {
  if (!word.startsWith('/')) return false;
  return matchesGlob(posix.normalize(word).replace(/\/$/, '').replaceAll(OPAQUE, '*'), path.replace(/\/$/, ''));
}
