import { type Evidence, locator } from '../../model/evidence.ts';
import type { Variable } from './argument.ts';
import { type IgnoredLine, trim } from './unit-file.ts';

export interface EnvFile {
  variables: Map<string, Variable>;
  ignored: IgnoredLine[];
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/;

/** `commentsContinue`: before systemd 254, a comment that ends in a backslash swallows the next line. */
export function parseEnvFile(path: string, text: string, commentsContinue = false): EnvFile {
  const file: EnvFile = { variables: new Map(), ignored: [] };
  const locate = locator(path, text);
  for (let at = skipWhile(text, 0, ' \t\r\n'); at < text.length; at = skipWhile(text, at, ' \t\r\n')) {
    const start = at;
    if ('#;'.includes(text.charAt(at))) {
      at = skipUntil(text, at, '\r\n');
      while (commentsContinue && text[at] === '\n' && isEscaped(text, at)) {
        const next = locate(at + 1);
        if (/^\w+=/.test(next.text ?? '')) {
          const reason = 'the comment above it ends in a backslash, and so takes it in';
          file.ignored.push({ kind: 'continued-comment', reason, source: next });
        }
        at = skipUntil(text, at + 1, '\r\n');
      }
      continue;
    }
    at = skipUntil(text, at + 1, '=\r\n');
    if (text[at] !== '=') continue;
    const name = trim(text.slice(start, at));
    const { value, end } = readValue(text, at + 1);
    at = end;
    if (VARIABLE_NAME.test(name)) {
      const first = locate(start);
      const lines = text
        .slice(start, end)
        .split('\n')
        .map((line, index) => ({ path, line: (first.line ?? 1) + index, text: line.trim() }));
      file.variables.set(name, { value, lines });
    } else {
      file.ignored.push(badName(name, locate(start)));
    }
  }
  return file;
}

function isEscaped(text: string, at: number): boolean {
  let backslashes = 0;
  while (text[at - backslashes - 1] === '\\') backslashes += 1;
  return backslashes % 2 === 1;
}

function badName(name: string, source: Evidence): IgnoredLine {
  if (name.startsWith('\uFEFF'))
    return { kind: 'byte-order-mark', reason: 'the file starts with a byte order mark', source };
  if (/^export\s/.test(name))
    return { kind: 'export', reason: 'an environment file is no shell script, and knows no "export"', source };
  return { kind: 'bad-name', reason: 'what stands before the = is no variable name', source };
}

/** A value is any number of quoted pieces, and then plain text, in which quotes are ordinary characters. */
function readValue(text: string, start: number): { value: string; end: number } {
  let value = '';
  let at = skipWhile(text, start, ' \t');
  while (text[at] === '"' || text[at] === "'") {
    const quote = text[at];
    for (at += 1; at < text.length && text[at] !== quote; at += 1) {
      if (quote === '"' && text[at] === '\\') value += quotedEscape(text.charAt(++at));
      else value += text[at];
    }
    at = skipWhile(text, at + 1, ' \t');
  }
  let blanks = '';
  for (; at < text.length && !'\r\n'.includes(text.charAt(at)); at += 1) {
    if (' \t'.includes(text.charAt(at))) {
      blanks += text[at];
    } else {
      value += blanks + (text[at] === '\\' ? text.charAt(++at).replace(/[\r\n]/, '') : text[at]);
      blanks = '';
    }
  }
  return { value, end: at };
}

function quotedEscape(character: string): string {
  if (character === '\n') return '';
  return '"\\`$'.includes(character) ? character : `\\${character}`;
}

function skipWhile(text: string, from: number, characters: string): number {
  let at = from;
  while (at < text.length && characters.includes(text.charAt(at))) at += 1;
  return at;
}

function skipUntil(text: string, from: number, characters: string): number {
  let at = from;
  while (at < text.length && !characters.includes(text.charAt(at))) at += 1;
  return at;
}
