import { OPAQUE } from '../syntax/argument.ts';

const FIXED: Readonly<Record<string, string>> = {
  '%': '%',
  C: '/var/cache',
  D: '/usr/share',
  E: '/etc',
  L: '/var/log',
  S: '/var/lib',
  T: '/tmp',
  V: '/var/tmp',
  t: '/run',
  h: '/root',
  u: 'root',
  U: '0',
  g: 'root',
  G: '0',
  i: '',
  I: '',
};
/** Valid, with a value that the agent does not work out. */
const OTHERS = 'aAbBcdfHjJlmMoPqrRsvwWyY';

/** Expands `%n` and its kind. `unknown` is the first specifier that systemd would refuse. */
export function expandSpecifiers(word: string, unitName: string): { value: string; unknown?: string } {
  const stem = unitName.replace(/\.[a-z]+$/, '');
  const known: Record<string, string> = { ...FIXED, n: unitName, N: stem, p: stem };
  let unknown: string | undefined;
  const value = word.replace(/%([%A-Za-z0-9])/g, (specifier, letter: string) => {
    if (!(letter in known) && !OTHERS.includes(letter)) unknown ??= specifier;
    return known[letter] ?? OPAQUE;
  });
  return { value, unknown };
}
