import type { Evidence } from '../../../model/evidence.ts';
import { type Argument, isOpaque } from '../../syntax/argument.ts';
import { parseBool } from '../../syntax/go-values.ts';
import { FLAGS, type FlagSpec, SHORT_FLAGS } from '../tables/flags.ts';
import { VALUE_SYNTAX } from './flag-values.ts';

export interface Flag {
  /** Without dashes in front, and with `-` for `_`. */
  name: string;
  /** The name as it was typed, with its dashes. */
  written: string;
  /** Absent for a flag that no release has. */
  spec?: FlagSpec;
  /** The value as it was typed; absent if there was none. */
  text?: string;
  /** The value is the next word, not joined with `=`. */
  detached: boolean;
  /** Undefined if it is missing or the kubelet refuses it. */
  value: unknown;
  /** Part of the value is only known at run time. */
  opaque: boolean;
  source: Evidence;
  /** The variables that were put into the value. */
  variables?: Argument['variables'];
}

/** A word that is neither a flag nor a flag's value. */
export interface StrayWord extends Argument {
  after?: Flag;
  /** The switch whose value it was meant to be, as in `--fail-swap-on false`. */
  lostBy?: Flag;
}

export interface CommandLine {
  flags: Flag[];
  strays: StrayWord[];
}

/** Splits the kubelet's arguments as its flag library does, but reads on past a fault, to find them all. */
export function parseCommandLine(words: readonly Argument[]): CommandLine {
  const line: CommandLine = { flags: [], strays: [] };
  let after: Flag | undefined;
  for (let at = 0; at < words.length; at += 1) {
    const word = words[at] as Argument;
    if (word.value === '--') return { ...line, strays: line.strays.concat(words.slice(at + 1)) };
    if (word.value.startsWith('-') && word.value !== '-') {
      after = readFlag(word, words[at + 1]);
      line.flags.push(after);
      if (after.detached) at += 1;
    } else {
      const isValue = after?.spec?.type === 'bool' && after.text === undefined && parseBool(word.value) !== undefined;
      line.strays.push({ ...word, after, lostBy: isValue ? after : undefined });
      after = undefined;
    }
  }
  return line;
}

function readFlag(word: Argument, following: Argument | undefined): Flag {
  const { name, written, joined } = splitFlag(word.value);
  const next = following?.value;
  const spec = FLAGS.get(name);
  const isSwitch = spec?.type === 'bool' || spec?.type === 'version';
  // The word after an unknown flag is most likely its value, and so no second fault.
  const detached = joined === undefined && next !== undefined && (spec ? !isSwitch : !next.startsWith('-'));
  const text = detached ? next : joined;
  const given = text ?? (isSwitch ? 'true' : undefined);
  const value = spec && given !== undefined ? VALUE_SYNTAX[spec.type].read(given) : undefined;
  const { variables } = (detached && following) || word;
  return { name, written, spec, text, detached, value, opaque: isOpaque(text ?? ''), source: word.source, variables };
}

function splitFlag(word: string): { name: string; written: string; joined?: string } {
  const short = SHORT_FLAGS.get(word.charAt(1));
  if (short && /^-(?:v|h$)/.test(word)) {
    return {
      name: short,
      written: word.slice(0, 2),
      joined: word.length > 2 ? word.slice(2).replace(/^=/, '') : undefined,
    };
  }
  const equals = word.indexOf('=');
  const written = equals === -1 ? word : word.slice(0, equals);
  const name = written.startsWith('--') ? written.slice(2).replaceAll('_', '-') : written;
  return { name, written, joined: equals === -1 ? undefined : word.slice(equals + 1) };
}

/** No kubelet can have such a flag: one dash before a long name, three dashes, or characters that no name holds. */
export function isMalformed({ name }: Flag): boolean {
  return !/^[a-z\d][a-z\d.-]*$/i.test(name);
}
