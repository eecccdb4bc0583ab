// The only writer of shell commands.
import type { Files } from '../host/host.ts';
import type { Step, Stray } from '../model/fix.ts';
import { shellQuote } from '../model/text.ts';

const STRIP_SCRIPTS: Readonly<Record<Stray, string>> = {
  'byte-order-mark': String.raw`1s/^\xef\xbb\xbf//`,
  'carriage-returns': String.raw`s/\r$//`,
  indentation: 's/^[[:space:]]*//',
};

export function shellLine(...words: readonly string[]): string {
  return words.map(shellQuote).join(' ');
}

export function commandOf(step: Step, files: Pick<Files, 'stat'>): string {
  switch (step.do) {
    case 'replace-text':
      return sed(step.path, `${step.line}s|${step.was ? asPattern(step.was) : '^'}|${asReplacement(step.becomes)}|`);
    case 'replace-line':
      return sed(step.path, step.lines.length > 0 ? `${step.line}c${asText(step.lines)}` : `${step.line}d`);
    case 'insert':
      return sed(step.path, `${step.line > 0 ? `${step.line}a` : '1i'}${asText(step.lines)}`);
    case 'strip':
      return sed(step.path, STRIP_SCRIPTS[step.what]);
    case 'append':
      return `${shellLine('printf', '%s\\n', ...appendedLines(step))} >> ${shellQuote(step.path)}`;
    case 'write':
      return `${shellLine('printf', '%s\\n', ...step.lines)} > ${shellQuote(step.path)}`;
    case 'make-directory':
      return shellLine('mkdir', '-p', step.path);
    case 'make-executable': {
      const entry = files.stat(step.path);
      return shellLine('chmod', executable(entry.type === 'missing' ? 0 : entry.mode).toString(8), entry.realPath);
    }
    case 'link':
      return shellLine('ln', '-sfn', step.target, step.path);
    case 'move':
      return shellLine('mv', '-T', step.path, step.to);
    case 'remove':
      return shellLine('rm', '-rf', step.path);
    case 'unit':
      return shellLine('systemctl', step.verb, ...step.options, step.unit);
    case 'reload':
      return 'systemctl daemon-reload';
    case 'reboot':
      return 'systemctl reboot';
    case 'run':
      return shellLine(...step.words);
  }
}

/** The empty line ends a last line that has no line break. */
export function appendedLines({ heading, lines }: Step & { do: 'append' }): string[] {
  return ['', ...(heading ? [heading] : []), ...lines];
}

/** Whoever may read it may run it, and its owner does in any case. */
export function executable(mode: number): number {
  return mode | ((mode & 0o444) >> 2) | 0o500;
}

/** A file that is a link stays one. */
function sed(path: string, script: string): string {
  return shellLine('sed', '-i', '--follow-symlinks', script, path);
}

function asPattern(text: string): string {
  return text.replace(/[\\.*[^$]/g, '\\$&').replaceAll('|', '[|]');
}

function asReplacement(text: string): string {
  return text.replace(/[\\&|]/g, '\\$&');
}

/** In this form GNU sed keeps leading blanks, and reads `\n` as a line break. */
function asText(lines: readonly string[]): string {
  return `\\${lines.map((line) => line.replaceAll('\\', '\\\\')).join('\\n')}`;
}
