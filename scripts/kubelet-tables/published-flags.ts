import type { FlagSpec, FlagType } from '../../src/facts/kubelet/tables/flags.ts';
import { arrivalsAndRemovals, type Changes } from './changes.ts';

/** By the word that follows the flag's name. Any other is taken for text, whose values are not judged. */
const TYPES: Readonly<Record<string, FlagType>> = {
  '': 'bool',
  duration: 'duration',
  int32: 'int32',
  int: 'int64',
  strings: 'list',
  mapStringString: 'pairs',
};

/** From what `kubelet --help` prints. It leaves hidden flags out, so the `FLAG:` lines of `--v=2` settle what is gone. */
export function flagChanges(table: ReadonlyMap<string, FlagSpec>, text: string, release: string): Changes<FlagSpec> {
  const logged = [...text.matchAll(/FLAG: --([\w-]+)=/g)].map(([, name = '']): [string, FlagSpec] => [
    name,
    { type: 'string' },
  ]);
  const described = [...text.matchAll(/^ {2}(?:-\w, | {4})--([\w-]+)(?: (\S+))?/gm)].map(
    ([, name = '', word = '']): [string, FlagSpec] => [name, { type: TYPES[word] ?? 'string' }],
  );
  const found = new Map([...logged, ...described]);
  if (!found.has('config')) throw new Error('the file of flags is not what kubelet --help prints');
  return arrivalsAndRemovals(table, found, release, () => logged.length > 0 || 'perhaps');
}
