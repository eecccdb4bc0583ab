import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import { CannotLook } from '../../../model/errors.ts';
import type { Evidence } from '../../../model/evidence.ts';
import { LIMITS, sizeText } from '../../../model/limits.ts';
import { clipped } from '../../../model/text.ts';
import { type ConfigNode, type Parsed, type SyntaxSlip, table } from './node.ts';

export const CONFIG_BYTES = 256 * 1024;
export const BOM = '\uFEFF';

/** `strict` is containerd 2's parser. The older Go parsers skip a byte order mark and let a few other slips through. */
export type Dialect = 'strict' | 'lenient';

/** Throws CannotLook past the limits, and for a slip that a lenient parser may or may not take. */
export function parseToml(path: string, text: string, dialect: Dialect): Parsed {
  requireSmall(path, text);
  if (text.startsWith(BOM) && dialect === 'strict') return { error: byteOrderMark(path) };
  const body = text.startsWith(BOM) ? text.slice(1) : text;
  const lines = body.split('\n');
  try {
    // Blank lines parse far faster than comments, which are most of a packaged file.
    const bare = /"""|'''/.test(body) ? body : body.replace(/^[ \t]*#.*/gm, '');
    return { root: new Builder(path, lines).document(parseTOML(bare, { tomlVersion: '1.1' })) };
  } catch (error) {
    if (error instanceof RangeError) throw new CannotLook(`${tooDeep(path).message}, or holds too long a string`);
    if (!(error instanceof ParseError)) throw error;
    const source = { path, line: error.lineNumber };
    const unfinished = unfinishedBefore(error, lines);
    if (unfinished) return { error: { reason: unfinished.reason, source: { path, line: unfinished.line } } };
    if (dialect === 'lenient' && mayBeTolerated(error.message, lines, error.lineNumber)) {
      throw new CannotLook(`${path}:${source.line} is not valid TOML, in a way that some releases let through`);
    }
    return { error: { ...explained(error.message, lines[error.lineNumber - 1] ?? ''), source } };
  }
}

export function requireSmall(path: string, text: string): void {
  if (text.length > CONFIG_BYTES) throw new CannotLook(`${path} is larger than ${sizeText(CONFIG_BYTES)}`);
}

export function tooDeep(path: string): CannotLook {
  return new CannotLook(`${path} is nested more than ${LIMITS.nesting} levels deep`);
}

export function byteOrderMark(path: string): SyntaxSlip {
  return {
    reason: 'it starts with a byte order mark',
    source: { path, line: 1 },
    kind: 'byte-order-mark',
  };
}

/** The parser notices that a line was left unfinished only at the first word after it. */
function unfinishedBefore(error: ParseError, lines: readonly string[]): { reason: string; line: number } | undefined {
  if (lines[error.lineNumber - 1]?.slice(0, error.column).trim()) return undefined;
  const at = lines.slice(0, error.lineNumber - 1).findLastIndex((line) => /^\s*[^\s#]/.test(line));
  const text = lines[at]?.trim() ?? '';
  if (text.endsWith('=')) return { reason: 'a key has no value', line: at + 1 };
  if (!/same line|table-key|Expected equal/.test(error.message)) return undefined;
  return {
    reason: text.startsWith('[') ? "a table's header is not closed" : 'a key has no = and no value',
    line: at + 1,
  };
}

function mayBeTolerated(message: string, lines: readonly string[], line: number): boolean {
  const hasDottedKey = (text: string): boolean => /^[\w"'-]+\./.test(text.trimStart());
  if (message.startsWith('Defining a key')) return lines.some(hasDottedKey);
  const text = lines[line - 1]?.trimStart() ?? '';
  // containerd 1.x ends a line at a lone carriage return, though not a comment.
  if (/\r(?!$)/.test(text)) return true;
  // A key on the line of its header, or a header that lacks the dot after a quoted part.
  return /comments/.test(message) || /^\[[^\]]*\][ \t]*[\w-]+ ?=|^\[[\w.-]*"[^"]*"\w[^\]]*\]/.test(text);
}

function explained(message: string, line: string): Omit<SyntaxSlip, 'source'> {
  if (message.startsWith('Defining a key')) {
    return line.trimStart().startsWith('[')
      ? { reason: 'a table is defined twice (a duplicate header)', kind: 'table-twice' }
      : { reason: 'a key is set twice in one table (a duplicate key)', kind: 'key-twice' };
  }
  if (line.includes('\0')) return { reason: 'it holds NUL bytes, as UTF-16 does', kind: 'utf-16' };
  if (/[\u00a0\u2018\u2019\u201c\u201d]/.test(line)) {
    return { reason: 'it holds a typographic quote or a no-break space', kind: 'typography' };
  }
  if (/= ?(?:True|False|TRUE|FALSE|yes|no)\b/.test(line)) {
    return { reason: 'a boolean must be true or false, in lower case', kind: 'boolean' };
  }
  return { reason: message.replace(/^./, (first) => first.toLowerCase()) };
}

class Builder {
  readonly #path: string;
  readonly #lines: readonly string[];
  readonly #sources: Evidence[] = [];

  constructor(path: string, lines: readonly string[]) {
    this.#path = path;
    this.#lines = lines;
  }

  document(program: AST.TOMLProgram): ConfigNode {
    const root = table({ path: this.#path });
    for (const part of program.body[0].body) {
      if (part.type === 'TOMLKeyValue') {
        this.#assign(root, part, 0);
        continue;
      }
      const section = this.#descend(root, part.resolvedKey, part);
      section.source = this.#source(part);
      section.lead = this.#lines[part.loc.start.line - 1]?.slice(0, part.loc.start.column);
      for (const pair of part.body) this.#assign(section, pair, part.resolvedKey.length);
    }
    return root;
  }

  #source({ loc: { start } }: AST.TOMLNode): Evidence {
    const known = this.#sources[start.line];
    if (known) return known;
    const text = clipped(this.#lines[start.line - 1]?.trim() ?? '', 300);
    const source = { path: this.#path, line: start.line, text };
    this.#sources[start.line] = source;
    return source;
  }

  #descend(from: ConfigNode, keys: readonly (string | number)[], origin: AST.TOMLNode): ConfigNode {
    if (keys.length > LIMITS.nesting) throw tooDeep(this.#path);
    const source = this.#source(origin);
    return keys.reduce<ConfigNode>((parent, key, index) => {
      const fresh: ConfigNode =
        typeof keys[index + 1] === 'number' ? { type: 'list', source, items: [] } : table(source);
      const child = (typeof key === 'number' ? parent.items?.[key] : parent.entries?.get(key)) ?? fresh;
      if (typeof key === 'string') parent.entries?.set(key, child);
      else if (child === fresh) parent.items?.push(child);
      return child;
    }, from);
  }

  #assign(parent: ConfigNode, pair: AST.TOMLKeyValue, depth: number): void {
    const keys = pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
    const node = this.#value(pair.value, depth + keys.length);
    const { start, end } = pair.value.loc;
    if (pair.parent.type !== 'TOMLInlineTable' && start.line === end.line && !node.entries) {
      node.lead = this.#lines[start.line - 1]?.slice(0, start.column);
    }
    this.#descend(parent, keys.slice(0, -1), pair).entries?.set(keys.at(-1) ?? '', node);
  }

  #value(content: AST.TOMLContentNode, depth: number): ConfigNode {
    if (depth > LIMITS.nesting) throw tooDeep(this.#path);
    const source = this.#source(content);
    if (content.type === 'TOMLArray') {
      return { type: 'list', source, items: content.elements.map((item) => this.#value(item, depth + 1)) };
    }
    if (content.type === 'TOMLInlineTable') {
      const inline = table(source);
      for (const pair of content.body) this.#assign(inline, pair, depth);
      const ends = [content.loc.start, ...content.body.flatMap(({ loc }) => [loc.start, loc.end]), content.loc.end];
      if (ends.some(({ line }, at) => at % 2 === 1 && line !== ends[at - 1]?.line)) inline.spansLines = true;
      return inline;
    }
    if (content.value instanceof Date) return { type: 'date', source };
    return { type: content.kind as ConfigNode['type'], source, value: content.value };
  }
}
