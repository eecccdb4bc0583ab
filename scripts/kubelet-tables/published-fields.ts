import type { FieldSpec } from '../../src/facts/kubelet/tables/fields.ts';
import { within } from '../../src/model/version.ts';
import { arrivalsAndRemovals, type Changes, versionOf } from './changes.ts';

const IMPORTED: Readonly<Record<string, string>> = { 'metav1.Duration': 'duration', 'resource.Quantity': 'quantity' };
const PLAIN = /^(?:string|bool|u?int(?:32|64)|float64)$/;

/** From the text of config/v1beta1/types.go in k8s.io/kubelet. Fields within another package's types are left as they are. */
export function fieldChanges(table: ReadonlyMap<string, FieldSpec>, text: string, release: string): Changes<FieldSpec> {
  const structs = new Map(
    [...text.matchAll(/^type (\w+) struct \{\n(.*?)^\}/gms)].map(([, name, body = '']) => [name, body]),
  );
  const named = new Map([...text.matchAll(/^type (\w+) (\w+)$/gm)].map(([, name, type]) => [name, type]));
  if (!structs.has('KubeletConfiguration')) throw new Error('the file of fields does not define KubeletConfiguration');
  const found = new Map<string, FieldSpec>();
  const foreign: string[] = [];

  const collect = (struct: string, prefix: string): void => {
    for (const [, written = '', name] of (structs.get(struct) ?? '').matchAll(/^\t\w+ +(\S+) +`json:"(\w+)/gm)) {
      const [, shape = '', base = ''] = /^((?:\*|\[\]|map\[\w+\])*)(.*)/.exec(written) ?? [];
      const key = prefix + name;
      const plain = IMPORTED[base] ?? named.get(base) ?? (PLAIN.test(base) ? base : undefined);
      found.set(key, { type: shape.replace(/map\[\w+\]/, 'map[string]') + (plain ?? 'object') });
      if (structs.has(base)) collect(base, `${key}${shape.includes('[]') ? '[]' : ''}.`);
      else if (!plain) foreign.push(key);
    }
  };
  collect('KubeletConfiguration', '');

  const isForeign = (key: string): boolean =>
    foreign.some((one) => key.startsWith(`${one}.`) || key.startsWith(`${one}[]`));
  const changes = arrivalsAndRemovals(
    table,
    found,
    release,
    (key) => !isForeign(key) && !['apiVersion', 'kind'].includes(key),
  );
  for (const [key, { type }] of found) {
    const row = table.get(key);
    if (!row && foreign.includes(key)) changes.questions.push(`${key} has a type of another package: add its fields`);
    if (row && within(versionOf(release), row) && row.type !== type && !foreign.includes(key))
      changes.questions.push(`${key} has the type ${type}, and its row says ${row.type}`);
  }
  return changes;
}
