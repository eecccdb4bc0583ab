import type { Edit, Stray } from '../model/fix.ts';
import { appendedLines } from './shell.ts';

const STRAYS: Readonly<Record<Stray, RegExp>> = {
  'byte-order-mark': /^\ufeff/,
  'carriage-returns': /\r(?=\n|$)/g,
  indentation: /(?<=^|\n)[ \t\r\v\f]+/g,
};

/** The text that the edit's command would leave. Undefined where the command would miss its mark. */
export function editedText(text: string | undefined, edit: Edit): string | undefined {
  if (edit.do === 'write') return `${edit.lines.join('\n')}\n`;
  if (edit.do === 'append') return `${text ?? ''}${appendedLines(edit).join('\n')}\n`;
  if (!text) return undefined;
  if (edit.do === 'strip') return text.replace(STRAYS[edit.what], '');
  // sed takes one empty line for no text at all.
  if (edit.do !== 'replace-text' && edit.lines.length === 1 && edit.lines[0] === '') return undefined;

  const lines = text.replace(/\n$/, '').split('\n');
  const old = lines[edit.line - 1];
  if (edit.do === 'insert' && edit.line <= lines.length) lines.splice(edit.line, 0, ...edit.lines);
  else if (edit.do === 'replace-line' && old !== undefined) lines.splice(edit.line - 1, 1, ...edit.lines);
  else if (edit.do === 'replace-text' && old?.includes(edit.was))
    lines[edit.line - 1] = old.replace(edit.was, () => edit.becomes);
  else return undefined;
  const endsBare = !text.endsWith('\n') && !(edit.do !== 'replace-text' && edit.line === text.split('\n').length);
  return lines.length === 0 || endsBare ? lines.join('\n') : `${lines.join('\n')}\n`;
}
