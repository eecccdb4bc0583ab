// From pasted text to kubeadm's arguments. No refusal quotes a value, since any of them may be a token.
import { type Command, parse, type SyntaxNode } from 'unbash';
import { UsageError } from '../../model/errors.ts';

export function mangled(reason: string): UsageError {
  return new UsageError(`--join: ${reason}`);
}

const START = /\bkubeadm\s+(?:-\S{1,80}\s+(?:\d\s+)?){0,5}join\b/g;

/** The words after `kubeadm`. What stands before it, such as a prompt or sudo, and lines of prose after it, are dropped. */
export function joinArguments(pasted: string): string[] {
  // A paste keeps backslashes whose line break is lost, and line breaks whose backslash is.
  const text = pasted
    .replace(/\r\n?/g, '\n')
    .replace(/\u00a0/g, ' ')
    .replace(/^> /gm, '')
    .replace(/(?<=\S)\\\n(?=[^\s-])/g, '')
    .replace(/\\(?:\s+|$|(?=--))/g, ' ');
  const starts = [...text.matchAll(START)];
  const [start] = starts;
  if (!start) throw mangled('this is no kubeadm join command; give all of it in quotes, or - to read standard input');
  if (starts.length > 1) throw mangled('the text holds more than one kubeadm join; give only the one for this node');
  const [first = '', ...later] = text
    .slice(start.index)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const end = later.findIndex((line) => !/^(?:[-\u2013\u2014]|\S*[.:/]\S|\S+\s+--|\S+$)/.test(line));
  const line = [first, ...(end < 0 ? later : later.slice(0, end))].join(' ');
  if (/[\u2010-\u2015\u2018-\u201f\u2026]/.test(line))
    throw mangled(
      'the command has typographic dashes, quotes or dots, as a chat or word processor makes; copy it as plain text',
    );
  if (/<[\w -]{1,80}>/.test(line)) throw mangled('the command still has a <placeholder>; put the real value there');

  const script = parse(line);
  const command = firstCommand(script.commands[0]);
  if (script.errors?.length || !command) throw mangled('the shell could not read the command; is a quote left open?');
  return command.args.map((word) => {
    if (word.type !== 'Word') return word.text;
    if (/[$`]/.test(word.value)) throw mangled('the command has a shell variable or substitution; put its value there');
    return word.value;
  });
}

/** As in `kubeadm join ... | tee log && reboot`. */
function firstCommand(node: SyntaxNode | undefined): Command | undefined {
  if (node?.type === 'Statement') return firstCommand(node.command);
  if (node?.type === 'AndOr' || node?.type === 'Pipeline') return firstCommand(node.commands[0]);
  return node?.type === 'Command' ? node : undefined;
}
