import { distance } from 'fastest-levenshtein';
import { anyCase, type ConfigNode, dotted, entriesOf, type Spelling } from './node.ts';

export type Leaf = 'string' | 'integer' | 'boolean' | 'strings' | 'any';

/** The keys of a table. `*` stands for names that the user chooses, and `[]` for each table of a list. */
export type Schema = ReadonlyMap<string, Leaf | Schema>;

/** `fields({ boolean: 'debug tls' }, { grpc: fields(...) })` */
export function fields(leaves: Partial<Record<Leaf, string>>, tables: Record<string, Schema> = {}): Schema {
  const named = Object.entries(leaves).flatMap(([type, names]) =>
    (names.match(/\S+/g) ?? []).map((name): [string, Leaf] => [name, type as Leaf]),
  );
  return new Map<string, Leaf | Schema>([...named, ...Object.entries(tables)]);
}

export function each(schema: Leaf | Schema): Schema {
  return new Map([['*', schema]]);
}

export function listOf(schema: Schema): Schema {
  return new Map([['[]', schema]]);
}

export interface WrongType {
  keys: string[];
  node: ConfigNode;
  /** Completes "it must be ...". */
  expected: string;
  /** Absent where a table is wanted. */
  leaf?: Leaf;
}

/** A key that the schema lacks. */
export interface Stray {
  keys: string[];
  node: ConfigNode;
  /** The known key of the same table that it is a slip for. */
  meant?: string;
  /** The table in which this very key is known. */
  home?: string[];
}

const WORDS: Readonly<Record<Leaf, string>> = {
  string: 'a string in quotes',
  integer: 'a whole number without quotes',
  boolean: 'true or false, without quotes',
  strings: 'a list of strings, in square brackets',
  any: 'anything',
};

export function compare(
  root: ConfigNode,
  schema: Schema,
  spelling: Spelling = anyCase,
): { wrong: WrongType[]; strays: Stray[] } {
  const [wrong, strays]: [WrongType[], Stray[]] = [[], []];
  function visit(node: ConfigNode, wanted: Leaf | Schema, keys: string[]): void {
    if (node.type === 'null') return;
    if (typeof wanted === 'string') {
      if (!fits(node, wanted)) wrong.push({ keys, node, expected: WORDS[wanted], leaf: wanted });
      return;
    }
    const item = wanted.get('[]');
    if (item ? !node.items : !node.entries) {
      wrong.push({ keys, node, expected: item ? 'a list of tables' : 'a table' });
      return;
    }
    for (const child of item ? (node.items ?? []) : []) visit(child, item ?? 'any', keys);
    for (const [key, child] of entriesOf(node)) {
      const known = wanted.get(key) ?? wanted.get('*') ?? [...wanted].find(([name]) => spelling([key], name))?.[1];
      if (known) visit(child, known, [...keys, key]);
      else strays.push({ keys: [...keys, key], node: child, meant: slipFor(key, wanted), home: homeOf(key, schema) });
    }
  }
  visit(root, schema, []);
  return { wrong, strays };
}

function fits(node: ConfigNode, leaf: Leaf): boolean {
  if (leaf === 'strings') return node.items?.every(({ type }) => type === 'string' || type === 'null') ?? false;
  return leaf === 'any' || node.type === leaf;
}

/** Close enough to be a slip, and no more: a key that is merely unknown may belong to a newer release. */
function slipFor(key: string, schema: Schema): string | undefined {
  const plain = (name: string): string => name.slice(0, 100).toLowerCase().replace(/[-_]/g, '');
  return [...schema.keys()].find(
    (name) => distance(plain(name), plain(key)) <= Math.min(2, Math.floor(name.length / 6)),
  );
}

function homeOf(key: string, schema: Schema): string[] | undefined {
  if (schema.has(key)) return [];
  for (const [name, inner] of schema) {
    const home = typeof inner === 'string' ? undefined : homeOf(key, inner);
    if (home) return [name === '*' ? 'NAME' : name, ...home];
  }
  return undefined;
}

export function describeWrongType({ keys, node, expected }: WrongType): string {
  const found = { integer: 'a number', float: 'a decimal number' }[node.type as string] ?? `a ${node.type}`;
  return `${dotted(keys.slice(-1)) || 'the whole file'} is ${found}, and must be ${expected}`;
}
