import type { StrayWord } from '../../facts/kubelet/syntax/command-line.ts';
import { FLAGS } from '../../facts/kubelet/tables/flags.ts';
import { valueText } from './wording.ts';

// How a command line is commonly mistyped. Each piece of advice completes "In FILE:LINE, ...".

const TO_UNIX_LINES = 'remove the carriage return, by saving the file with Unix line endings';
const SUBSTITUTION = /\$\(|`/;
export const NO_SHELL = 'remove the shell syntax, or move the command into a script: systemd runs no shell';

export function strayAdvice({ value, after, lostBy, variables }: StrayWord): string {
  if (lostBy) return `write ${lostBy.written}=${value}: a switch takes its value only after "="`;
  if (value.includes('\r')) return TO_UNIX_LINES;
  if (value.trim() === '\\')
    return 'remove the backslash, or the space after it: it joins two lines only as the very last character';
  if (value === '' && variables?.[0])
    return `write $${variables[0].name} without braces or quotes, so that it vanishes when empty`;
  if (/^[\u2018-\u201F]/.test(value)) return 'replace the typographic quotes with plain ones';
  if (/^(?:\d?>|[<|&;])/.test(value) || SUBSTITUTION.test(after?.text ?? '')) return NO_SHELL;
  if (value.startsWith('$'))
    return `write out the flags in place of ${valueText(value)}: systemd expands no variable inside another`;
  if (value.startsWith('#')) return 'move the comment to a line of its own';
  if (/^[\u2010-\u2015\u2212]/.test(value)) return 'replace the typographic dash with two hyphens';
  if (after?.text === '' || after?.text?.endsWith(',') || value.startsWith('='))
    return `remove the space before ${valueText(value)}`;
  return FLAGS.has(value.split('=')[0] ?? '')
    ? `write --${value}`
    : 'remove that word, or quote the value that it belongs to';
}

export function valueAdvice(text: string): string | undefined {
  if (text.includes('\r')) return TO_UNIX_LINES;
  if (SUBSTITUTION.test(text)) return NO_SHELL;
  if (!text.includes(' --')) return undefined;
  return 'several flags have become one word: quote no more than one flag, and in ExecStart= write their variable without braces';
}
