import { posix } from 'node:path';
import { matchesGlob } from '../../host/glob.ts';
import type { Evidence } from '../../model/evidence.ts';
import { fromFolder, isOpaque, OPAQUE } from '../syntax/argument.ts';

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

export const SHELLS = ['sh', 'bash', 'dash', 'ash'];
export const CONTAINER_TOOLS = ['docker', 'podman', 'ctr', 'nerdctl', 'rkt'];
export const INTERPRETER = /^(?:python|perl|ruby)[\d.]*$/;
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
const ALWAYS_THERE = /^(?:\/(?:etc|opt|usr|local|var|lib|run|s?bin))*$/;
const COPIERS = ['cp', 'mv', 'ln', 'install', 'rsync', 'scp'];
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

/** The directories that a copy, a link, an archive, a mount or a package manager fills with files whose names we cannot see. */
function filledBy(program: string, args: readonly string[], folder: string): string[] {
  if (COPIERS.includes(program)) return copiedDirectories(program, args).map((one) => fromFolder(folder, one));
  if (/^(?:apt|apt-get|dnf|yum|zypper)$/.test(program) && args.includes('install')) return ['/usr'];
  if (program === 'mount') {
    const [from, onto = ''] = args.slice(-2);
    return args.some((word) => /^(?:--)?r?bind\b/.test(word)) && from !== onto && /^\/./.test(onto) ? [onto] : [];
  }
  const target = unpackedInto(program, args, folder);
  return target && target !== '/' ? [fromFolder(folder, target)] : [];
}

/** The directory that an archive is unpacked into, or `otherwise` if the command names none. */
function unpackedInto(program: string, args: readonly string[], otherwise?: string): string | undefined {
  const extracts =
    program === 'unzip' || (program === 'tar' && args.some((word) => /^-?[a-zA-Z]*x[a-zA-Z]*$|^--extract$/.test(word)));
  return extracts
    ? (optionValues(args, /^(?:-[a-zA-Z]*C|--directory|-d)$/, /^(?:-C|--directory=)(.+)/)[0] ?? otherwise)
    : undefined;
}

/** The host's directories that a container may write to. The root is mounted to be looked at. */
function writableVolumes(args: readonly string[]): string[] {
  const volumes = optionValues(args, /^(?:-v|--volume)$/, /^--volume=(.+)/).filter((one) => !/[:,]ro\b/.test(one));
  const mounts = optionValues(args, /^--mount$/, /^--mount=(.+)/).filter((one) => !/[=:,](?:ro|readonly)\b/.test(one));
  return [
    ...volumes.map((one) => one.split(':')[0] ?? ''),
    ...mounts.map((one) => /\b(?:src|source)=([^,]*)/.exec(one)?.[1] ?? ''),
  ].filter((directory) => /^\/./.test(directory));
}

/** The words that follow `option`, and what `joined` captures. */
function optionValues(args: readonly string[], option: RegExp, joined: RegExp): string[] {
  return args.flatMap((word, at) => (option.test(args[at - 1] ?? '') ? word : (joined.exec(word)?.[1] ?? [])));
}

/** In the root folder, where services start, a plain word is far more likely an option's value than a file. */
function placed(folder: string, word: string): string {
  return folder === '/' || word === '' || word.startsWith('-') ? word : fromFolder(folder, word);
}

function targetsOf(program: string, args: readonly string[]): readonly string[] {
  if (COPIERS.includes(program)) return copyTargets(program, args);
  // An interpreter or a shell only reads its script.
  if (INTERPRETER.test(program)) return args.slice(1);
  return SHELLS.includes(program) ? args.slice(args.findIndex((word) => !word.startsWith('-')) + 1) : args;
}

/** The target is the last word, unless `-t` names it. */
function copyOperands(program: string, args: readonly string[]): { target: string; sources: string[] } {
  const named =
    program === 'rsync'
      ? undefined
      : args.find(
          (word, at) =>
            word.startsWith('--target-directory=') || /^-[a-zA-Z]*t$|^--target-directory$/.test(args[at - 1] ?? ''),
        );
  const words = args.filter((word) => !word.startsWith('-'));
  const target = named?.replace(/^--target-directory=/, '') ?? words.at(-1) ?? '';
  return { target, sources: words.filter((word) => word !== target) };
}

/** The target is the file itself, or the directory that receives it. */
function copyTargets(program: string, args: readonly string[]): string[] {
  const { target, sources } = copyOperands(program, args);
  return [target, ...sources.map((source) => `${target}/${posix.basename(source)}`)];
}

/** A directory arrives below the target if that exists, and otherwise as the target. */
function copiedDirectories(program: string, args: readonly string[]): string[] {
  const recursive = args.some((word) => /^-[a-zA-Z]*[arR]|^--(?:archive|recursive)$/.test(word));
  if (!recursive && !['mv', 'ln'].includes(program)) return [];
  const { target, sources } = copyOperands(program, args);
  const below = sources.map((source) => posix.join(target, posix.basename(source).replace(/.*[*\0].*/s, '')));
  const givesContents =
    program === 'rsync'
      ? sources.some((source) => source.endsWith('/'))
      : args.some((word) => /^-[a-zA-Z]*T/.test(word));
  const mayBeNew =
    program !== 'rsync' &&
    sources.length === 1 &&
    !/\/$|\.\w+$/.test(target) &&
    !/\.\w+$/.test(sources[0] ?? '') &&
    !ALWAYS_THERE.test(target);
  return givesContents || mayBeNew ? [...below, target] : below;
}

function ancestors(path: string): string[] {
  return [...path.matchAll(/\//g)].slice(1).map(({ index }) => path.slice(0, index));
}

function names(word: string, path: string): boolean {
  // As in "$(dirname "$0")/config.yaml".
  if (word.startsWith(`${OPAQUE}/`)) return word.length > 2 && path.endsWith(word.slice(1));
  if (!word.startsWith('/')) return false;
  return matchesGlob(posix.normalize(word).replace(/\/$/, '').replaceAll(OPAQUE, '*'), path.replace(/\/$/, ''));
}
