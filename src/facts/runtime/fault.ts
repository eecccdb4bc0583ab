import { type Evidence, place, type Sourced } from '../../model/evidence.ts';
import { type Finding, fail, type Problem, warn } from '../../model/finding.ts';
import { listed, nearest } from '../../model/text.ts';
import type { Layout } from '../installer/layout.ts';
import { type LastingFixes, lastingFix } from '../node/installer.ts';
import { dotted, type SyntaxProblem } from './syntax/node.ts';
import { describeWrongType, type Stray, type WrongType } from './syntax/schema.ts';

/** Something amiss with a runtime. Its first evidence is the file to edit. */
export interface Fault extends Problem {
  /** Absent where the node starts all the same. Without `daemon` or `cri` the kubelet has nothing to talk to. */
  stops?: 'daemon' | 'cri' | 'pods';
  lasting?: LastingFixes;
}

/** Of one kind of slip, such as unknown keys, in one config. */
export const MOST_REPORTED = 20;

/** Given a layout, the fix also says how to make it last. */
export function findingOf({ stops, lasting, ...problem }: Fault, layout?: Layout): Finding {
  const fix = problem.fix + (layout ? lastingFix(layout, problem.evidence?.find(Boolean)?.path, lasting) : '');
  return stops ? fail({ ...problem, fix, effect: stops === 'pods' ? 'pods' : 'kubelet' }) : warn({ ...problem, fix });
}

/** `reason` completes "NAME will not start, because ...". */
export function refusal(
  daemon: string,
  summary: string,
  reason: string,
  rest: Omit<Fault, 'summary' | 'message'>,
): Fault {
  return { stops: 'daemon', summary, message: `${daemon} will not start, because ${reason}.`, ...rest };
}

export function unparsable(daemon: string, { reason, source, fix, commands }: SyntaxProblem): Fault {
  return refusal(daemon, `${daemon} cannot parse ${source.path}`, `it cannot parse ${place(source)}: ${reason}`, {
    evidence: [source],
    fix: `${fix ?? `Correct ${place(source)}.`} Then restart ${daemon}.`,
    commands,
  });
}

export function unreadable(daemon: string, path: string, problem: string, namedBy?: Evidence): Fault {
  return refusal(daemon, `${daemon} cannot read ${path}`, `${path}, which it must read, ${problem}`, {
    evidence: [namedBy, { path }],
    fix: `Restore ${path}${namedBy ? `, or stop naming it in ${place(namedBy)}` : ', or remove what is in its place'}.`,
  });
}

export function wronglyTyped(daemon: string, wrong: WrongType): Fault {
  const name = dotted(wrong.keys.slice(-1)) || 'the content';
  const { source } = wrong.node;
  return refusal(daemon, `${name} has the wrong type in ${source.path}`, describeWrongType(wrong), {
    evidence: [source],
    fix: `Write ${name} in ${place(source)} as ${wrong.expected}. Then restart ${daemon}.`,
  });
}

/** Only where the key is surely a slip or out of place. `above` is the table that the schema describes. */
export function ignoredKeys(daemon: string, strays: readonly Stray[], above: readonly string[] = []): Fault[] {
  const sure = strays.filter(({ meant, home }) => meant ?? home).slice(0, MOST_REPORTED);
  return sure.map(({ keys, node: { source }, meant, home = [] }) => {
    const name = dotted(keys.slice(-1));
    const tableOf = (path: readonly string[]): string =>
      above.length + path.length > 0 ? `under [${dotted([...above, ...path])}]` : 'at the top of the file';
    return {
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
export function unknownFlag(daemon: string, { value, source }: Required<Sourced<string>>, meant?: string): Fault {
  const edit = meant ? `Write --${meant} in place of --${value} in` : `Remove --${value} and its value from`;
  return refusal(daemon, `${daemon} has no flag --${value}`, `it is given --${value}, and has no such flag`, {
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
): Fault[] {
  if (!source || choices.includes(key.includes('level') ? value.toLowerCase() : value)) return [];
  return [
    refusal(daemon, `${daemon}'s ${key} is not valid`, `it knows no ${key} "${value}"`, {
      evidence: [source],
      expected: listed(choices.filter(Boolean), 'or'),
      fix: `Set ${key} to "${nearest(value, choices.filter(Boolean))}", or another valid value, in ${place(source)}. Then restart ${daemon}.`,
    }),
  ];
}
