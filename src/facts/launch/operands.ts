// Which files a command's words name, and which of them it writes.
import { posix } from 'node:path';
import { matchesGlob } from '../../host/glob.ts';
import { fromFolder, OPAQUE } from '../syntax/argument.ts';

export const SHELLS = ['sh', 'bash', 'dash', 'ash'];

export const INTERPRETER = /^(?:python|perl|ruby)[\d.]*$/;

const ALWAYS_THERE = /^(?:\/(?:etc|opt|usr|local|var|lib|run|s?bin))*$/;

const COPIERS = ['cp', 'mv', 'ln', 'install', 'rsync', 'scp'];

/** The directories that a copy, a link, an archive, a mount or a package manager fills with files whose names we cannot see. */
export function filledBy(program: string, args: readonly string[], folder: string): string[] {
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
export function unpackedInto(program: string, args: readonly string[], otherwise?: string): string | undefined {
  const extracts =
    program === 'unzip' || (program === 'tar' && args.some((word) => /^-?[a-zA-Z]*x[a-zA-Z]*$|^--extract$/.test(word)));
  return extracts
    ? (optionValues(args, /^(?:-[a-zA-Z]*C|--directory|-d)$/, /^(?:-C|--directory=)(.+)/)[0] ?? otherwise)
    : undefined;
}

/** The host's directories that a container may write to. The root is mounted to be looked at. */
export function writableVolumes(args: readonly string[]): string[] {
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
export function placed(folder: string, word: string): string {
  return folder === '/' || word === '' || word.startsWith('-') ? word : fromFolder(folder, word);
}

export function targetsOf(program: string, args: readonly string[]): readonly string[] {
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

export function names(word: string, path: string): boolean {
  // As in "$(dirname "$0")/config.yaml".
  if (word.startsWith(`${OPAQUE}/`)) return word.length > 2 && path.endsWith(word.slice(1));
  if (!word.startsWith('/')) return false;
  return matchesGlob(posix.normalize(word).replace(/\/$/, '').replaceAll(OPAQUE, '*'), path.replace(/\/$/, ''));
}
