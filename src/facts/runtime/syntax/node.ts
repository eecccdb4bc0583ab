import type { Evidence, Sourced } from '../../../model/evidence.ts';

export type Scalar = string | number | boolean;

/** A value of a TOML or JSON file, with the line that gives it. */
export interface ConfigNode {
  type: 'string' | 'integer' | 'float' | 'boolean' | 'date' | 'null' | 'list' | 'table';
  source: Evidence;
  value?: Scalar;
  items?: ConfigNode[];
  entries?: Map<string, ConfigNode>;
  /** For a value that has a line to itself, that line up to the value. For a table with a header, its indentation. */
  lead?: string;
  /** An inline table with a line break between its entries, which TOML takes only from 1.1. */
  spansLines?: true;
}

/** A file's content, or why it has none. An error never quotes the file, which may hold a secret. */
export type Parsed = { root: ConfigNode; error?: undefined } | { root?: undefined; error: SyntaxSlip };

export interface SyntaxSlip {
  reason: string;
  source: Evidence;
  /** Where it is one of the usual ones. */
  kind?:
    | 'byte-order-mark'
    | 'utf-16'
    | 'empty'
    | 'table-twice'
    | 'key-twice'
    | 'typography'
    | 'boolean'
    | 'comment'
    | 'trailing-comma';
}

/** Which of a table's keys a program takes for the field `name`. */
export type Spelling = (keys: readonly string[], name: string) => string | undefined;

export const exactly: Spelling = (keys, name) => (keys.includes(name) ? name : undefined);

export const anyCase: Spelling = (keys, name) => keys.findLast((key) => key.toLowerCase() === name.toLowerCase());

export function table(source: Evidence, entries: Iterable<readonly [string, ConfigNode]> = []): ConfigNode {
  return { type: 'table', source, entries: new Map(entries) };
}

export function entriesOf(node: ConfigNode | undefined): [string, ConfigNode][] {
  return [...(node?.entries ?? [])];
}

export function at(node: ConfigNode | undefined, keys: readonly string[], spelling = exactly): ConfigNode | undefined {
  return keys.reduce<ConfigNode | undefined>((parent, name) => {
    const entries = parent?.entries;
    const key = entries && (spelling === exactly ? name : spelling([...entries.keys()], name));
    return key === undefined ? undefined : entries?.get(key);
  }, node);
}

/** Go programs cannot tell an empty string from none, so both give `otherwise`. */
export function textOf(node: ConfigNode | undefined, otherwise = ''): Sourced<string> {
  return typeof node?.value === 'string' && node.value !== ''
    ? { value: node.value, source: node.source }
    : { value: otherwise };
}

export function textsOf(node: ConfigNode | undefined): Required<Sourced<string>>[] {
  return (node?.items ?? []).flatMap(({ value, source }) => (typeof value === 'string' ? [{ value, source }] : []));
}

/** Tables merge key by key, and anything else in `over` replaces. */
export function merged(layers: readonly ConfigNode[]): ConfigNode {
  const relevant = layers.slice(layers.findLastIndex(({ entries }) => !entries) + 1);
  const last = layers.at(-1) ?? table({ path: '' });
  if (relevant.length < 2) return last;
  const byKey = new Map<string, ConfigNode[]>();
  for (const [key, node] of relevant.flatMap(entriesOf)) {
    if (!byKey.get(key)?.push(node)) byKey.set(key, [node]);
  }
  return table(
    last.source,
    [...byKey].map(([key, nodes]) => [key, merged(nodes)]),
  );
}

/** Every key at any depth, with the keys that lead to it. */
export function* descendants(
  node: ConfigNode | undefined,
  above: readonly string[] = [],
): Generator<[string[], ConfigNode]> {
  for (const [key, child] of node?.entries ?? []) {
    yield [[...above, key], child];
    yield* descendants(child, [...above, key]);
  }
}

/** As in `plugins."io.containerd.grpc.v1.cri".registry`. */
export function dotted(keys: readonly string[]): string {
  return keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
}
