import type { Evidence } from '../../model/evidence.ts';
import type { Version } from '../../model/version.ts';
import { fitsInteger, parseDuration, parseQuantity } from '../syntax/go-values.ts';
import { type Item, isJson, readGoYaml, SyntaxFault } from './syntax/go-yaml.ts';
import { FIELDS } from './tables/fields.ts';
import { certainIn, possibleIn, SINCE } from './tables/releases.ts';

export const API_VERSION = 'kubelet.config.k8s.io/v1beta1';
export const KIND = 'KubeletConfiguration';

/** Why the kubelet cannot load a file at all. */
export interface LoadError {
  kind: 'missing' | 'no-directory' | 'unreadable' | 'empty' | 'encoding' | 'syntax' | 'zero-bytes' | 'header';
  /** Completes "PATH ...". */
  problem: string;
  source: Evidence;
}

export interface WrongType {
  /** The field of the table that is spoilt. */
  field: string;
  /** Its path in the file, down to the item or entry at fault. */
  key: string;
  /** In Go's notation. */
  type: string;
  item: Item;
}

export interface ConfigFile {
  path: string;
  dropIn: boolean;
  fault?: LoadError;
  /** A top-level key can be added by appending a line. */
  appendable?: boolean;
  /** sed would not find its text, and an appended line would spoil it. */
  utf16?: boolean;
  /** The well-typed fields, by dotted path. */
  fields: Map<string, Item>;
  wrongTypes: WrongType[];
  /** Keys that this release does not have. */
  ignored: { key: string; source: Evidence }[];
  duplicates: { key: string; source: Evidence; hidden: Evidence }[];
}

interface Decoding {
  file: ConfigFile;
  version: Version | undefined;
  json: boolean;
}

export function emptyConfig(path: string, dropIn: boolean, fault?: LoadError): ConfigFile {
  return { path, dropIn, fault, fields: new Map(), wrongTypes: [], ignored: [], duplicates: [] };
}

export function decodeConfig(path: string, text: string, dropIn: boolean, version: Version | undefined): ConfigFile {
  const refused = (kind: LoadError['kind'], problem: string, source: Evidence = { path }): ConfigFile =>
    emptyConfig(path, dropIn, { kind, problem, source });
  let root: Item;
  try {
    root = readGoYaml(path, text);
  } catch (error) {
    const kind = text.includes('\0') ? 'zero-bytes' : 'syntax';
    if (error instanceof SyntaxFault) return refused(kind, `cannot be parsed: ${error.message}`, error.source);
    throw error;
  }
  if (root.value === null) return refused('empty', 'is empty');
  if (!(root.value instanceof Map)) return refused('header', `is not a ${KIND}: it holds no keys`);
  const header = new Map([...root.value].map(([key, item]) => [key.toLowerCase(), item]));
  const anyKindDoes = dropIn && !certainIn({ since: SINCE.strictDropIns }, version);
  for (const [key, expected] of [
    ['kind', KIND],
    ['apiVersion', API_VERSION],
  ] as const) {
    const item = header.get(key.toLowerCase());
    if (item?.value === expected || (anyKindDoes && (key !== 'kind' || item?.value))) continue;
    const found = item?.text ? `has ${key}: ${item.text}` : `has no ${key}`;
    return refused('header', `${found}, where the kubelet needs ${key}: ${expected}`, item?.source);
  }
  const appendable = /^kind:/m.test(text) && !/^(?:---|\.\.\.)/m.test(text.slice(text.search(/^\w/m)));
  const file = { ...emptyConfig(path, dropIn), appendable };
  decodeObject({ file, version, json: isJson(text) && !dropIn }, root.value, '');
  return file;
}

/** Go's plain JSON decoder, which reads drop-ins, matches keys in any letter case. */
function fieldNamed(key: string, { file }: Decoding): string {
  if (!file.dropIn || FIELDS.has(key)) return key;
  return [...FIELDS.keys()].find((field) => field.toLowerCase() === key.toLowerCase()) ?? key;
}

function decodeObject(decoding: Decoding, entries: Map<string, Item>, prefix: string): void {
  const { file, version } = decoding;
  for (const [name, item] of entries) {
    const key = fieldNamed(prefix + name, decoding);
    if (item.hides) file.duplicates.push({ key, source: item.source, hidden: item.hides });
    if (/^(?:apiVersion|kind)$/i.test(key)) continue;
    const spec = /[.[]/.test(name) ? undefined : FIELDS.get(key);
    if (!spec || !possibleIn(spec, version)) {
      file.ignored.push({ key, source: item.source });
      continue;
    }
    const faults = file.wrongTypes.length;
    const type =
      spec.type === 'duration|int64' && certainIn({ before: SINCE.flushFrequencyAsText }, version)
        ? 'int64'
        : spec.type;
    decodeValue(decoding, { field: key, key, type, item });
    const isGroup = type.endsWith('object') && item.value instanceof Map;
    if (file.wrongTypes.length === faults && !isGroup && !key.includes('[]')) file.fields.set(key, item);
  }
}

function decodeValue(decoding: Decoding, place: WrongType): void {
  const { field, key, item } = place;
  const { value } = item;
  const type = place.type.replace('*', '');
  // An empty duration is the one null that the decoder refuses. In a drop-in, null deletes the key first.
  if (value === null && (place.type !== 'duration' || decoding.file.dropIn)) return;
  const [, mapOf, listOf] = /^map\[string\](.*)|^\[\](.*)/.exec(type) ?? [];
  if (mapOf && value instanceof Map) {
    for (const [name, entry] of value) {
      if (entry.hides)
        decoding.file.duplicates.push({ key: `${key}.${name}`, source: entry.source, hidden: entry.hides });
      decodeValue(decoding, { field, key: `${key}.${name}`, type: mapOf, item: entry });
    }
  } else if (listOf && Array.isArray(value)) {
    for (const entry of value) decodeValue(decoding, { field, key: `${key}[]`, type: listOf, item: entry });
  } else if (type === 'object' && value instanceof Map) {
    decodeObject(decoding, value, `${key}.`);
  } else if (!type.split('|').some((one) => isScalarOf(one, item, decoding.json))) {
    decoding.file.wrongTypes.push({ ...place, type });
  }
}

function isScalarOf(type: string, { value, text = '' }: Item, json: boolean): boolean {
  switch (type) {
    case 'string':
      return typeof value === 'string';
    case 'bool':
      return typeof value === 'boolean';
    case 'float64':
      return typeof value === 'number';
    case 'duration':
      return typeof value === 'string' && parseDuration(value) !== undefined;
    case 'quantity':
      return typeof value === 'number' || (typeof value === 'string' && parseQuantity(value.trim()) !== undefined);
    default:
      return type.includes('int') && fitsInteger(value, type) && !(json && /[.e]/i.test(text));
  }
}
