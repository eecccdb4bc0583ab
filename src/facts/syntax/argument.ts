import { posix } from 'node:path';
import type { Evidence } from '../../model/evidence.ts';

/** Stands for text that is only known at run time, such as `$(hostname -i)`. No real argument can hold a NUL. */
export const OPAQUE = '\0';

/** One word of a command line, with the line that gave it. */
export interface Argument {
  value: string;
  source: Evidence;
  /** The variables that were put into this word. One without a source is unset. */
  variables?: { name: string; source?: Evidence }[];
}

export interface Variable {
  value: string;
  /** The physical lines of its assignment. None for a built-in value. */
  lines: readonly Evidence[];
}

export type Environment = ReadonlyMap<string, Variable>;

export function isOpaque(value: string): boolean {
  return value.includes(OPAQUE);
}

/** What `path` means to a process that works in `folder`. Either may be opaque. */
export function fromFolder(folder: string, path: string): string {
  if (path.startsWith('/') || path.startsWith(OPAQUE)) return path;
  return isOpaque(folder + path) ? `${folder.replace(/\/$/, '')}/${path}` : posix.resolve(folder, path);
}

export function shown(value: string): string {
  return value.replaceAll(OPAQUE, '<set at run time>');
}

/** These two keep the search for each word short. */
const LINES_AHEAD = 20;
const LONGEST_LINE = 2048;

/** Gives each word of a value that spans several lines the line on which it stands. */
export function placeWords(words: readonly string[], lines: readonly Evidence[], otherwise: Evidence): Argument[] {
  let cursor = 0;
  return words.map((value) => {
    const start = value.replace(/[=\s].*/s, (rest) => (rest.startsWith('=') ? '=' : ''));
    const holds = ({ text = '' }: Evidence): boolean => text.slice(0, LONGEST_LINE).includes(start);
    const ahead = lines.slice(cursor, cursor + LINES_AHEAD).findIndex(holds);
    cursor += Math.max(ahead, 0);
    return { value, source: lines[cursor] ?? otherwise };
  });
}

/** The values of a flag in `--name=value`, `--name value` and `-n value` form. Only for flags that take a value. */
export function flagValues(args: readonly Argument[], ...names: string[]): Argument[] {
  return args.flatMap((argument, index) => {
    const name = names.find((one) => argument.value === one || argument.value.startsWith(`${one}=`));
    if (name === undefined) return [];
    if (argument.value !== name) return [{ ...argument, value: argument.value.slice(name.length + 1) }];
    return args.slice(index + 1, index + 2);
  });
}
