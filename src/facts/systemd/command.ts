import { CannotLook } from '../../model/errors.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { LIMITS, sizeText } from '../../model/limits.ts';
import { type Argument, type Environment, OPAQUE, placeWords } from '../syntax/argument.ts';
import type { UnitSetting } from '../syntax/unit-file.ts';
import { expandSpecifiers } from './specifiers.ts';
import { splitWords } from './words.ts';

/** One command of an `Exec...=` line, before its variables are put in. */
export interface ExecCommand {
  program: Argument;
  /** After the prefix `@`: the name that the program runs under. */
  argv0?: Argument;
  args: Argument[];
  mayFail: boolean;
  /** After the prefix `|`: the words are a line for a shell. */
  viaShell?: true;
  expandsVariables: boolean;
  source: Evidence;
}

/** `error` completes "the command has ...", and makes systemd stop reading the file. */
export function parseExec(
  setting: UnitSetting,
  unitName: string,
  hasShellPrefix = (): boolean => true,
): { commands: ExecCommand[]; error?: string } {
  const split = splitWords(setting.value, 'command');
  const groups: Argument[][] = [[]];
  for (const [index, word] of placeWords(split.words, setting.lines, setting.source).entries()) {
    const spelling = split.spellings[index];
    if (spelling === ';' || (word.value === ';' && groups.at(-1)?.length === 0)) groups.push([]);
    else groups.at(-1)?.push(spelling === '\\;' ? { ...word, value: ';' } : word);
  }
  const commands: ExecCommand[] = [];
  for (const group of groups) {
    const [first, ...rest] = group;
    if (!first) continue;
    const prefixes = prefixesOf(first.value, hasShellPrefix);
    const viaShell = prefixes.includes('|') || undefined;
    const words = [{ ...first, value: first.value.slice(prefixes.length) }, ...rest].map((word) => ({
      source: word.source,
      ...expandSpecifiers(word.value, unitName),
    }));
    const [program = first, ...args] = words.map(({ value, source }) => ({ value, source }));
    const isRenamed = prefixes.includes('@') && !viaShell;
    const argv0 = isRenamed ? args.shift() : undefined;
    const unknown = words.find((word) => word.unknown)?.unknown;
    const error =
      (group === groups.at(-1) ? split.error : undefined) ??
      (unknown && `the unknown specifier ${unknown} (write %% for a percent sign)`) ??
      (viaShell ? undefined : programError(program.value)) ??
      (isRenamed && !argv0 ? 'an @ before the program, and no name for it to run under' : undefined);
    const mayFail = prefixes.includes('-');
    if (error) return { commands, error: mayFail ? undefined : error };
    commands.push({
      program,
      argv0,
      args,
      mayFail,
      viaShell,
      expandsVariables: !prefixes.includes(':'),
      source: setting.source,
    });
  }
  return { commands };
}

/** Each prefix counts once, but for `!!`. One too many is part of the program's name. */
function prefixesOf(word: string, hasShellPrefix: () => boolean): string {
  let prefixes = '';
  for (const character of word) {
    const isNew =
      ('-@:'.includes(character) || (character === '|' && hasShellPrefix())) && !prefixes.includes(character);
    const privileges = prefixes.replace(/[^+!]/g, '') + character;
    if (!isNew && !['+', '!', '!!'].includes(privileges)) break;
    prefixes += character;
  }
  return prefixes;
}

function programError(path: string): string | undefined {
  if (path === '' || path.endsWith('/')) return 'no program name';
  if (/["'\\\t\n]/.test(path)) return 'a quote, a backslash or a control character in the name of the program';
  if (path.includes('/') && !path.startsWith('/'))
    return `the program ${path}, which is neither an absolute path nor a plain name`;
  return undefined;
}

/** Puts the variables in. With `incomplete`, an unset one may still be set by a file that we cannot see. */
export function expandCommand(command: ExecCommand, environment: Environment, incomplete = false): Argument[] {
  const words = command.expandsVariables
    ? withVariables(command, environment, incomplete ? OPAQUE : '')
    : [command.program, ...command.args];
  if (!command.viaShell) return words;
  const line = words.map(({ value }) => value).join(' ');
  return ['/bin/sh', '-c', line].map((value) => ({ value, source: command.source }));
}

/** The names of the variables that a command uses. */
export function variablesIn({ args }: ExecCommand): string[] {
  return args.flatMap(({ value }) => value.match(/(?<=^\$)\w+$|(?<=\$\{)\w+(?=\})/g) ?? []);
}

function withVariables(command: ExecCommand, environment: Environment, unset: string): Argument[] {
  const size = variablesIn(command).reduce((sum, name) => sum + (environment.get(name)?.value.length ?? 0), 0);
  if (size > LIMITS.wrapperWork)
    throw new CannotLook(`the variables of ${place(command.source)} come to more than ${sizeText(LIMITS.wrapperWork)}`);
  const renamed = command.argv0 ? [command.argv0] : [];
  const args = [...renamed, ...command.args].flatMap((word): Argument[] => {
    if (/^\$(?![{$])/.test(word.value)) {
      const variable = environment.get(word.value.slice(1));
      return placeWords(splitWords(variable?.value ?? unset, 'variable').words, variable?.lines ?? [], word.source);
    }
    const variables: NonNullable<Argument['variables']> = [];
    const value = word.value.replace(/\$\$|\$\{([^}:]*)(\})?/g, (whole, name?: string, closed?: string) => {
      if (name === undefined) return '$';
      if (!closed) return whole;
      variables.push({ name, source: environment.get(name)?.lines[0] });
      return environment.get(name)?.value ?? unset;
    });
    if (variables.length === 0) return [{ value, source: word.source }];
    const wholeWord = word.value === `\${${variables[0]?.name}}`;
    return [{ value, source: (wholeWord && variables[0]?.source) || word.source, variables }];
  });
  return [command.program, ...args.slice(renamed.length)];
}
