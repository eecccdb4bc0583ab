import type { FileRefusal } from '../../facts/runtime/file-refusal.ts';
import { dotted, type SyntaxSlip } from '../../facts/runtime/syntax/node.ts';
import { describeWrongType, type Leaf, type Stray, type WrongType } from '../../facts/runtime/syntax/schema.ts';
import { type Evidence, place, type Sourced } from '../../model/evidence.ts';
import { type Fix, replaceText, restart, type Step, strip, writeFile } from '../../model/fix.ts';
import { fixOf, type Problem } from '../../model/problem.ts';
import { listed, nearest } from '../../model/text.ts';

export type Details = Omit<Problem, 'summary' | 'message'>;

/** Of one kind of slip, such as unknown keys, in one config. */
export const MOST_REPORTED = 20;

/** The edit that changes a word on a line, where the line shows it just once. */
export function rewrite(source: Evidence | undefined, was: string, becomes: string): Step[] | undefined {
  return source?.text?.split(was).length === 2 ? [replaceText(source, was, becomes)] : undefined;
}

/** A daemon reads its config as it starts, so steps that change the config end in a restart. */
export function restarting(unit: string, problem: Problem): Problem {
  const fix = fixOf(problem);
  return fix.steps ? { ...problem, fix: { ...fix, steps: [...fix.steps, restart(unit)] } } : problem;
}

/** `reason` completes "NAME will not start, because ...". */
export function refusal(daemon: string, summary: string, reason: string, rest: Details): Problem {
  return { stops: 'kubelet', summary, message: `${daemon} will not start, because ${reason}.`, ...rest };
}

const SYNTAX_FIXES: Readonly<Record<NonNullable<SyntaxSlip['kind']>, string>> = {
  'byte-order-mark': 'Save it as UTF-8 without a byte order mark.',
  'utf-16': 'Save it as UTF-8.',
  empty: 'Write {} in it.',
  'table-twice': 'Merge the two tables into one.',
  'key-twice': 'Remove one of the two lines.',
  typography: 'Retype that line in plain ASCII, with double quotes.',
  boolean: 'Write true or false.',
  comment: 'Remove the comment.',
  'trailing-comma': 'Remove that comma.',
};

export function syntaxFix({ kind, source }: SyntaxSlip): Fix {
  const steps =
    kind === 'byte-order-mark'
      ? [strip(source.path, kind)]
      : kind === 'empty'
        ? [writeFile(source.path, '{}')]
        : undefined;
  return { text: kind ? SYNTAX_FIXES[kind] : `Correct ${place(source)}.`, steps };
}

export function fileRefused(daemon: string, why: FileRefusal): Problem {
  if (why.kind === 'wrong-type') return refusal(daemon, ...wronglyTyped(daemon, why.wrong));
  if (why.kind === 'unreadable') {
    const { path, problem, namedBy } = why;
    return refusal(daemon, `${daemon} cannot read ${path}`, `${path}, which it must read, ${problem}`, {
      cause: 'runtime-config-unreadable',
      evidence: [namedBy, { path }],
      fix: `Restore ${path}${namedBy ? `, or stop naming it in ${place(namedBy)}` : ', or remove what is in its place'}.`,
    });
  }
  const { reason, source } = why.error;
  const { text, steps } = syntaxFix(why.error);
  return refusal(daemon, `${daemon} cannot parse ${source.path}`, `it cannot parse ${place(source)}: ${reason}`, {
    cause: 'runtime-config-syntax',
    evidence: [source],
    fix: { text: `${text} Then restart ${daemon}.`, steps },
  });
}

/** A summary, a reason that completes "... because", and the rest of a problem. */
export function wronglyTyped(daemon: string, wrong: WrongType): [string, string, Details] {
  const name = dotted(wrong.keys.slice(-1)) || 'the content';
  const { source, value } = wrong.node;
  const isQuoted = typeof value === 'string' && UNQUOTED[wrong.leaf ?? 'any']?.test(value);
  const fix = {
    text: `Write ${name} in ${place(source)} as ${wrong.expected}. Then restart ${daemon}.`,
    steps: isQuoted ? rewrite(source, `"${value}"`, value) : undefined,
  };
  return [
    `${name} has the wrong type in ${source.path}`,
    describeWrongType(wrong),
    { cause: 'runtime-setting-invalid', evidence: [source], fix },
  ];
}

/** Strings that lack nothing but to lose their quotes. */
const UNQUOTED: Partial<Record<Leaf, RegExp>> = { boolean: /^(?:true|false)$/, integer: /^(?:0|-?[1-9]\d*)$/ };

/** Only where the key is surely a slip or out of place. `above` is the table that the schema describes. */
export function ignoredKeys(daemon: string, strays: readonly Stray[], above: readonly string[] = []): Problem[] {
  const sure = strays.filter(({ meant, home }) => meant ?? home).slice(0, MOST_REPORTED);
  return sure.map(({ keys, node: { source }, meant, home = [] }) => {
    const name = dotted(keys.slice(-1));
    const tableOf = (path: readonly string[]): string =>
      above.length + path.length > 0 ? `under [${dotted([...above, ...path])}]` : 'at the top of the file';
    return {
      cause: 'runtime-setting-ignored',
      summary: `${daemon} ignores ${name} in ${source.path}`,
      message: `${daemon} knows no ${name} ${tableOf(keys.slice(0, -1))}, and ignores it.`,
      evidence: [source],
      fix: meant
        ? `Spell it ${meant} in ${place(source)}.`
        : `Move it from ${place(source)} to stand ${tableOf(home)}.`,
    };
  });
}

/** `meant` is the flag that it may be a slip for. */
export function unknownFlag(daemon: string, { value, source }: Required<Sourced<string>>, meant?: string): Problem {
  const edit = meant ? `Write --${meant} in place of --${value} in` : `Remove --${value} and its value from`;
  return refusal(daemon, `${daemon} has no flag --${value}`, `it is given --${value}, and has no such flag`, {
    cause: 'runtime-flag-unknown',
    evidence: [source],
    fix: `${edit} ${place(source)}. Then run systemctl daemon-reload, and restart ${daemon}.`,
  });
}

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'warning', 'error', 'fatal', 'panic'];

/** A setting that is written down, and is none of `choices`. */
export function badChoice(
  daemon: string,
  key: string,
  { value, source }: Sourced<string>,
  choices: readonly string[],
): Problem[] {
  if (!source || choices.includes(key.includes('level') ? value.toLowerCase() : value)) return [];
  return [
    refusal(daemon, `${daemon}'s ${key} is not valid`, `it knows no ${key} "${value}"`, {
      cause: 'runtime-setting-invalid',
      evidence: [source],
      expected: listed(choices.filter(Boolean), 'or'),
      fix: `Set ${key} to "${nearest(value, choices.filter(Boolean))}", or another valid value, in ${place(source)}. Then restart ${daemon}.`,
    }),
  ];
}
