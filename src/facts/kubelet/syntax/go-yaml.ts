import { isAlias, isCollection, isMap, isScalar, isSeq, type Node, type Scalar, visit, type YAMLMap } from 'yaml';
import { CannotLook, messageOf } from '../../../model/errors.ts';
import { type Evidence, locator } from '../../../model/evidence.ts';
import { LIMITS } from '../../../model/limits.ts';
import { parseYaml, type YamlFile } from '../../../model/yaml.ts';
import { parseInteger } from '../../syntax/go-values.ts';

/** A value of a YAML or JSON file, with the line of its key. */
export interface Item {
  value: null | string | number | boolean | Item[] | Map<string, Item>;
  /** A scalar as it was typed. */
  text?: string;
  source: Evidence;
  /** An earlier setting of the same key, which this one hides. */
  hides?: Evidence;
}

export class SyntaxFault extends Error {
  readonly source: Evidence;

  constructor(reason: string, { path, line }: Evidence) {
    super(reason);
    this.source = { path, line };
  }
}

export function isJson(text: string): boolean {
  return /^\s*\{/.test(text.replace(/^\uFEFF/, '#'));
}

/** Reads the first document as Kubernetes does. Throws SyntaxFault where it would refuse the file. */
export function readGoYaml(path: string, original: string): Item {
  const text = original.replace(/\r(?!\n)/g, '\n');
  if (isJson(text)) refuseBadJson(path, text);
  const { file, parsed } = parseLeniently(path, text);
  if (file.error) {
    const { reason, source } = file.error;
    throw new SyntaxFault(reason.charAt(0).toLowerCase() + reason.slice(1), source);
  }
  if (!isJson(text)) refuseBadCharacters(file, parsed);
  return toItem(file, file.document.contents, { path });
}

function refuseBadJson(path: string, text: string): void {
  try {
    JSON.parse(text);
  } catch (error) {
    const offset = /at position (\d+)/.exec(messageOf(error))?.[1];
    const source = offset ? locator(path, text)(Number(offset)) : { path };
    throw new SyntaxFault('it starts with "{", so it is read as JSON, and it is not valid JSON', source);
  }
}

/** Each repair costs another parse, so the work is bounded in characters. */
const MOST_PARSED = 2 * LIMITS.yamlBytes;

/** With what Go's parser lets through repaired. Where no repair helps, the file as it is, with its error. */
export function parseLeniently(path: string, text: string): { file: YamlFile; parsed: string } {
  const first = parseYaml(path, text);
  let [file, parsed] = [first, text];
  for (let work = 0; file.error; work += text.length + 10_000) {
    const next = repaired(file, parsed);
    if (next === undefined) return { file: first, parsed: text };
    if (work > MOST_PARSED) throw new CannotLook(`${path} has too many unindented lines within brackets or quotes`);
    [file, parsed] = [parseYaml(path, next), next];
  }
  return { file, parsed };
}

/** Go's parser takes two things that the standard forbids: a comment with no space before it, and unindented lines within brackets or quotes. */
function repaired({ document }: YamlFile, text: string): string | undefined {
  const { message = '', pos: [at] = [0] } = document.errors[0] ?? {};
  if (message.startsWith('Comments must be separated')) return `${text.slice(0, at)} ${text.slice(at)}`;
  const closer = /must be sufficiently indented and end with a (.)|^Missing closing (.)quote/.exec(message);
  const end = closer ? text.indexOf(closer[1] ?? closer[2] ?? '', at) : -1;
  if (end === -1) return undefined;
  const start = text.lastIndexOf('\n', at);
  return text.slice(0, Math.max(start, 0)) + indentBetween(text, at, start, end) + text.slice(end);
}

function indentBetween(text: string, at: number, start: number, end: number): string {
  // A quote's error lies at the end of its first line, and a bracket's at the start of the unindented one.
  const from = text.slice(start + 1, at).trim() === '' ? Math.max(start, 0) : at;
  return text.slice(Math.max(start, 0), from) + text.slice(from, end).replaceAll('\n', `\n${' '.repeat(16)}`);
}

function refuseBadCharacters({ document, at }: YamlFile, text: string): void {
  const body = text.slice(0, document.range[2]);
  const control = body.search(/[^\t\n\r -~\x85\xa0-\uffff]/);
  if (control !== -1) throw new SyntaxFault('it holds a control character or NUL bytes', at(control));
  if (!/^\t/m.test(body)) return;
  let checked = 0;
  const refuseTab = (end: number): void => {
    const tab = body.slice(checked, end).search(checked === 0 ? /^\t/m : /(?<=\n)\t/);
    if (tab !== -1) throw new SyntaxFault('a line starts with a tab', at(checked + tab));
  };
  visit(document, (_, node) => {
    const allowsTabs = isScalar(node) ? node.type !== 'PLAIN' : isCollection(node) && node.flow;
    if (!allowsTabs) return undefined;
    const [start = 0, end = 0] = (node as Node).range ?? [];
    refuseTab(start);
    checked = end;
    return visit.SKIP;
  });
  refuseTab(body.length);
}

function toItem(file: YamlFile, written: unknown, source: Evidence): Item {
  const node = isAlias(written) ? written.resolve(file.document) : written;
  if (isAlias(written) && node && contains(node as Node, written)) {
    throw new SyntaxFault('an anchor contains itself', source);
  }
  if (isMap(node)) return { value: toEntries(file, node, source), source };
  if (isSeq(node))
    return { value: node.items.map((item) => toItem(file, item, placeOf(file, item) ?? source)), source };
  return isScalar(node) ? { value: scalarValue(node), text: node.source, source } : { value: null, source };
}

function contains(outer: Node, inner: Node): boolean {
  return (inner.range?.[0] ?? 0) < (outer.range?.[1] ?? 0);
}

function placeOf(file: YamlFile, node: unknown): Evidence | undefined {
  const offset = (node as Node | null)?.range?.[0];
  return offset === undefined ? undefined : file.at(offset);
}

const LONGEST_LINE = 100;

function toEntries(file: YamlFile, map: YAMLMap, parent: Evidence): Map<string, Item> {
  const entries = new Map<string, Item>();
  for (const pair of map.items) {
    const source = placeOf(file, pair.key) ?? parent;
    const key = toItem(file, pair.key, source);
    if (typeof key.value === 'object') {
      throw new SyntaxFault('a key is empty or is itself a map, as when a {{ template }} was never filled in', source);
    }
    const item = toItem(file, pair.value, source);
    // A line of compact JSON is the whole file, with any secret in it.
    if ((source.text?.length ?? 0) > LONGEST_LINE)
      item.source = { ...source, text: `"${key.value}": ${item.text ?? '...'}` };
    if (key.text !== '<<') entries.set(String(key.value), { ...item, hides: entries.get(String(key.value))?.source });
    else {
      for (const { value } of Array.isArray(item.value) ? item.value.toReversed() : [item]) {
        for (const [name, merged] of value instanceof Map ? value : []) entries.set(name, merged);
      }
    }
  }
  return entries;
}

/** Go's YAML 1.1 differs from the standard's: `08` and `1e3` are numbers, `12:30` and dates are text. */
function scalarValue({ type, tag, source = '' }: Scalar): Item['value'] {
  const isTyped = /:(?:int|float|bool|null)$/.test(tag ?? '');
  if (!isTyped && (type !== 'PLAIN' || tag)) return source;
  if (/^(?:~|null|Null|NULL|)$/.test(source)) return null;
  if (/^(?:[yY]|[yY]es|YES|[oO]n|ON|[tT]rue|TRUE)$/.test(source)) return true;
  if (/^(?:[nN]|[nN]o|NO|[oO]ff|OFF|[fF]alse|FALSE)$/.test(source)) return false;
  const digits = source.startsWith('_') ? source : source.replaceAll('_', '');
  const isDecimal = /^[+-]?(?:\.\d+|\d+(?:\.\d*)?)(?:e[+-]?\d+)?$/i.test(digits) && Number.isFinite(Number(digits));
  return parseInteger(digits) ?? (isDecimal ? Number(digits) : source);
}
