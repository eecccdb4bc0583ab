import { type Document, isAlias, isMap, isScalar, isSeq, Lexer, type Node, parseDocument } from 'yaml';
import { CannotLook, messageOf } from './errors.ts';
import { type Evidence, locator } from './evidence.ts';
import { LIMITS, sizeText } from './limits.ts';

export type KeyPath = readonly (string | number)[];

export interface YamlFile {
  /** The first document as plain data; undefined after a syntax error. */
  data: unknown;
  document: Document.Parsed;
  /** The first syntax error. Neither part quotes the file, which may hold a secret. */
  error?: { reason: string; source: Evidence };
  /** The line of a key, or of the deepest part of `keys` that exists. Of duplicate keys, the last. */
  locate(keys: KeyPath): Evidence;
  at(offset: number): Evidence;
}

export interface YamlDialect {
  /** Go programs read 1.1, where `no` is false. */
  version: '1.1' | '1.2';
  uniqueKeys: boolean;
}

/** Reads YAML or JSON within the limits. Throws CannotLook past them. */
export function parseYaml(
  path: string,
  saved: string,
  dialect: YamlDialect = { version: '1.1', uniqueKeys: false },
): YamlFile {
  // YAML counts a lone CR as a line break, and the library does not.
  const text = saved.replace(/\r(?!\n)/g, '\n');
  refuseExcess(path, text);
  const at = locator(path, text);
  const document = parseDocument(text, { ...dialect, merge: true, prettyErrors: false, logLevel: 'silent' });
  const file = { document, at, locate: (keys: KeyPath): Evidence => at(offsetOf(document, keys)) };
  const [error] = document.errors;
  if (error?.code === 'RESOURCE_EXHAUSTION') throw tooDeep(path);
  if (error) {
    const reason = error.message.replace(/(?::| ["'`]| at node end| token).*$/s, '');
    return { ...file, data: undefined, error: { reason, source: { path, line: at(error.pos[0]).line } } };
  }
  try {
    return { ...file, data: document.toJS({ maxAliasCount: LIMITS.yamlAliases }) };
  } catch (refusal) {
    if (/excessive alias/i.test(messageOf(refusal))) {
      throw new CannotLook(`${path} expands more than ${LIMITS.yamlAliases} YAML aliases`);
    }
    return { ...file, data: undefined, error: { reason: 'An alias names no usable anchor', source: { path } } };
  }
}

function tooDeep(path: string): CannotLook {
  return new CannotLook(`${path} is nested more than ${LIMITS.nesting} levels deep`);
}

function refuseExcess(path: string, text: string): void {
  if (text.length > LIMITS.yamlBytes) throw new CannotLook(`${path} is larger than ${sizeText(LIMITS.yamlBytes)}`);
  if ((text.match(/[[{]|[-?:]\s/g)?.length ?? 0) <= LIMITS.nesting) return;
  let [brackets, indicators] = [0, 0];
  const indents: number[] = [];
  let atLineStart = true;
  for (const token of new Lexer().lex(text)) {
    if (atLineStart && brackets === 0 && token.startsWith(' ')) {
      while ((indents.at(-1) ?? -1) >= token.length) indents.pop();
      indents.push(token.length);
    }
    atLineStart = token.endsWith('\n');
    if (atLineStart) indicators = 0;
    else if (token === '-' || token === '?') indicators += 1;
    else if (token === '[' || token === '{') brackets += 1;
    else if (token === ']' || token === '}') brackets -= 1;
    if (brackets + indicators + indents.length > LIMITS.nesting) throw tooDeep(path);
  }
}

function offsetOf(document: Document.Parsed, keys: KeyPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0] ?? 0;
  for (const key of keys) {
    if (isAlias(node)) node = node.resolve(document);
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.findLast((item) => isScalar(item.key) && String(item.key.value) === String(key));
      [marker, node] = [pair?.key, pair?.value];
    } else if (isSeq(node)) {
      node = marker = node.items[Number(key)];
    }
    if (!marker) break;
    offset = (marker as Node).range?.[0] ?? offset;
  }
  return offset;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A field of parsed data, which may have any shape. */
export function fieldOf(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

export function textAt(value: unknown, ...keys: string[]): string {
  const found = fieldOf(value, ...keys);
  return typeof found === 'string' ? found : '';
}
