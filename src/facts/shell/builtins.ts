import { type Argument, fromFolder, OPAQUE } from '../syntax/argument.ts';
import { testWords } from './conditions.ts';
import type { Shell } from './flow.ts';
import { forget, type Truth } from './scope.ts';

interface Use {
  shell: Shell;
  name: Argument;
  args: Argument[];
  values: string[];
  certain: boolean;
}

type Builtin = (use: Use) => Truth;

const changeFolder: Builtin = ({ shell: { scope }, values }) => {
  scope.folder = fromFolder(scope.folder, values.find((value) => !value.startsWith('-')) ?? OPAQUE);
  return undefined;
};

const shift: Builtin = ({ shell: { scope }, name, values, certain }) => {
  scope.parameters = certain ? scope.parameters.slice(Number(values[0] ?? 1)) : [{ ...name, value: OPAQUE }];
  return true;
};

const unset: Builtin = ({ shell: { scope }, values, certain }) => {
  for (const variable of values) {
    if (certain) scope.variables.delete(variable);
    else forget(scope, variable);
  }
  return true;
};

const readInto: Builtin = ({ shell: { scope }, values }) => {
  for (const value of values) forget(scope, value.replace(/\W.*/, ''));
  return undefined;
};

const OPTION_LETTERS = [
  ['errexit', 'e'],
  ['allexport', 'a'],
] as const;

const set: Builtin = ({ shell: { scope }, args, values, certain }) => {
  const end = values.indexOf('--');
  if (end !== -1) scope.parameters = certain ? args.slice(end + 1) : args.map((one) => ({ ...one, value: OPAQUE }));
  const text = ` ${values.slice(0, end === -1 ? undefined : end).join(' ')}`;
  for (const [option, letter] of OPTION_LETTERS) {
    const sign = new RegExp(` ([-+])(?:\\w*${letter}|\\w*o ${option})`).exec(text)?.[1];
    if (sign) scope.options[option] = sign === '-';
  }
  return true;
};

const each = (names: string, builtin: Builtin): [string, Builtin][] => names.split(' ').map((name) => [name, builtin]);

/** Those that neither run other code nor leave it. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ...each(': true', () => true),
  ['false', () => false],
  ['test', ({ shell, values }) => testWords(values, shell.peek)],
  ['[', ({ shell, values }) => testWords(values.slice(0, -1), shell.peek)],
  ...each('cd pushd popd', changeFolder),
  ['set', set],
  ['shift', shift],
  ['unset', unset],
  ...each('read mapfile readarray getopts let', readInto),
  ['printf', (use) => readInto({ ...use, values: use.values[0] === '-v' ? use.values.slice(1, 2) : [] })],
  ...each('echo trap ulimit umask shopt wait break continue type command hash', () => undefined),
]);
