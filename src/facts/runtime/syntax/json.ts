import { messageOf } from '../../../model/errors.ts';
import { type Evidence, locator } from '../../../model/evidence.ts';
import { LIMITS } from '../../../model/limits.ts';
import { clipped } from '../../../model/text.ts';
import { type ConfigNode, type Parsed, type Scalar, type SyntaxSlip, table } from './node.ts';
import { BOM, byteOrderMark, requireSmall, tooDeep } from './toml.ts';

/** The strings, brackets and bare words of a JSON text. */
const TOKEN = /"(?:[^"\\\n]|\\.)*"?|[{}[\],]|[^\s"{}[\],:]+/g;

/** Reads JSON as strictly as Go does: no comments, trailing commas or byte order mark. A Go stream decoder stops after the `first` value. */
export function parseJson(path: string, text: string, extent: 'whole' | 'first' = 'whole'): Parsed {
  requireSmall(path, text);
  if (text.startsWith(BOM)) return { error: byteOrderMark(path) };
  const tokens = [...text.matchAll(TOKEN)];
  try {
    JSON.parse(text);
  } catch (error) {
    const end = extent === 'first' ? /after JSON at position (\d+)/.exec(messageOf(error))?.[1] : undefined;
    if (end) return parseJson(path, text.slice(0, Number(end)));
    return { error: syntaxSlip(path, text, tokens, messageOf(error)) };
  }

  // JSON.parse gives no positions, so the tokens of the text, now known to be valid, are walked for them.
  const sourceAt = lineFollower(path, text);
  let next = 0;
  function read(depth: number): ConfigNode {
    if (depth > LIMITS.nesting) throw tooDeep(path);
    const { 0: token = 'null', index = 0 } = tokens[next++] ?? {};
    const source = sourceAt(index);
    if (token !== '{' && token !== '[') return scalar(token, source);
    const children: ConfigNode[] = [];
    const keys: string[] = [];
    while (!/^[}\]]$/.test(tokens[next]?.[0] ?? '}')) {
      if (tokens[next]?.[0] === ',') next++;
      if (token === '{') keys.push(JSON.parse(tokens[next++]?.[0] ?? '""'));
      children.push(read(depth + 1));
    }
    next++;
    if (token === '[') return { type: 'list', source, items: children };
    return table(
      source,
      children.map((child, position) => [keys[position] ?? '', child]),
    );
  }
  return { root: read(0) };
}

/** Gives the evidence for offsets that only grow, and looks each line up once. */
function lineFollower(path: string, text: string): (offset: number) => Evidence {
  const locate = locator(path, text);
  let [source, lineEnd]: [Evidence, number] = [{ path }, -1];
  return (offset) => {
    if (offset <= lineEnd) return source;
    const found = locate(offset);
    // A line that holds many settings may hold a secret among them.
    source = (found.text?.length ?? 0) > 200 ? { path, line: found.line } : found;
    const next = text.indexOf('\n', offset);
    lineEnd = next === -1 ? text.length : next;
    return source;
  };
}

function scalar(token: string, source: Evidence): ConfigNode {
  const value: Scalar | null = JSON.parse(token);
  if (value === null) return { type: 'null', source };
  if (typeof value === 'number') return { type: /^-?\d+$/.test(token) ? 'integer' : 'float', source, value };
  return { type: typeof value === 'string' ? 'string' : 'boolean', source, value };
}

function syntaxSlip(path: string, text: string, tokens: readonly RegExpExecArray[], message: string): SyntaxSlip {
  const on = (offset: number): Evidence => ({ path, line: locator(path, text)(offset).line });
  const slips: [string, SyntaxSlip['kind'], (token: string, following?: string) => boolean][] = [
    ['JSON has no comments', 'comment', (token) => /^(?:#|\/[/*])/.test(token)],
    [
      'a comma follows the last entry (a trailing comma)',
      'trailing-comma',
      (token, following) => token === ',' && (following === '}' || following === ']'),
    ],
    ['only plain double quotes make a string', 'typography', (token) => /^['\u2018\u201c\u201d]/.test(token)],
  ];
  for (const [position, { 0: token, index }] of tokens.entries()) {
    const slip = slips.find(([, , shows]) => shows(token, tokens[position + 1]?.[0]));
    if (slip) return { reason: slip[0], kind: slip[1], source: on(index) };
  }
  const [, reason, offset] = /^(.*) (?:in|after) JSON at position (\d+)/.exec(message) ?? [];
  if (reason === undefined || reason.includes('token')) {
    const early = message.includes('end of JSON');
    return { reason: early ? 'it is empty or ends too early' : 'it holds a word that is not JSON', source: { path } };
  }
  return { reason: clipped(reason.toLowerCase(), 80), source: on(Number(offset)) };
}
