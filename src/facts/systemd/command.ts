import type { Evidence } from '../../model/evidence.ts';
import { type Argument, type Environment, OPAQUE, placeWords } from '../launch/argument.ts';
import { expandSpecifiers } from './specifiers.ts';
import type { UnitSetting } from './unit-file.ts';
import { splitWords } from './words.ts';

/** One command of an `Exec...=` line, before its variables are put in. */
export interface ExecCommand {
  program: Argument;
  args: Argument[];
  mayFail: boolean;
  expandsVariables: boolean;
  source: Evidence;
}

/** `error` completes "the command has ...", and makes systemd stop reading the file. */
export function parseExec(setting: UnitSetting, unitName: string): { commands: ExecCommand[]; error?: string } {
  const split = splitWords(setting.value, 'command');
  const groups: Argument[][] = [[]];
  const separates = /(?:^|\s);(?:\s|$)/.test(setting.value);
  for (const word of placeWords(split.words, setting.lines, setting.source)) {
    if (word.value === ';' && separates) groups.push([]);
    else groups.at(-1)?.push(word.value === '\\;' ? { ...word, value: ';' } : word);
  }
  const commands: ExecCommand[] = [];
  for (const [first, ...rest] of groups) {
    if (!first) break;
    const prefixes = /^[-@:+!|]*/.exec(first.value)?.[0] ?? '';
    const words = [{ ...first, value: first.value.slice(prefixes.length) }, ...rest].map((word) => ({
      source: word.source,
      ...expandSpecifiers(word.value, unitName),
    }));
    const [program = first, ...args] = words.map(({ value, source }) => ({ value, source }));
    const unknown = words.find((word) => word.unknown)?.unknown;
    const error =
      (rest.at(-1) === groups.at(-1)?.at(-1) || rest.length === 0 ? split.error : undefined) ??
      (unknown && `the unknown specifier ${unknown} (write %% for a percent sign)`) ??
      programError(program.value);
    const mayFail = prefixes.includes('-');
    if (error) return { commands, error: mayFail ? undefined : error };
    const expandsVariables = !prefixes.includes(':');
    commands.push({
      program,
      args: args.slice(Number(prefixes.includes('@'))),
      mayFail,
      expandsVariables,
      source: setting.source,
    });
  }
  return { commands };
}

function programError(path: string): string | undefined {
  if (path === '' || path.endsWith('/')) return 'no program name';
  if (path.includes('/') && !path.startsWith('/'))
    return `the program ${path}, which is neither an absolute path nor a plain name`;
  return undefined;
}

/** Puts the variables in. With `incomplete`, an unset one may still be set by a file that we cannot see. */
export function expandCommand(command: ExecCommand, environment: Environment, incomplete = false): Argument[] {
  if (!command.expandsVariables) return [command.program, ...command.args];
  const unset = incomplete ? OPAQUE : '';
  const args = command.args.flatMap((word): Argument[] => {
    if (/^\$(?![{$])/.test(word.value)) {
      const variable = environment.get(word.value.slice(1));
      return placeWords(splitWords(variable?.value ?? unset, 'variable').words, variable?.lines ?? [], word.source);
    }
    const variables: NonNullable<Argument['variables']> = [];
    const value = word.value.replace(/\$\$|\$\{([^}:]{0,256})\}/g, (_, name?: string) => {
      if (name === undefined) return '$';
      variables.push({ name, source: environment.get(name)?.lines[0] });
      return environment.get(name)?.value ?? unset;
    });
    if (variables.length === 0) return [{ value, source: word.source }];
    const wholeWord = word.value === `\${${variables[0]?.name}}`;
    return [{ value, source: (wholeWord && variables[0]?.source) || word.source, variables }];
  });
  return [command.program, ...args];
}
