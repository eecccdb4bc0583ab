export interface Words {
  words: string[];
  /** Each word as it was written, with its quotes and backslashes. */
  spellings: string[];
  /** Set when splitting stopped early. `words` holds those before the fault. */
  error?: string;
}

/**
 * How backslashes and open quotes are treated:
 * `command` (ExecStart=) reads C escapes and keeps unknown ones; `assignments` (Environment=) refuses unknown ones;
 * `variable` (the value of `$NAME`) only drops the backslash, and lets a quote run to the end.
 */
export type Dialect = 'command' | 'assignments' | 'variable';

const LETTERS: Readonly<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
  s: ' ',
  '\\': '\\',
  '"': '"',
  "'": "'",
};
const NUMBERED = /x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|([0-3][0-7]{2})/y;

/** Splits on white space as systemd does: quotes group and vanish, also in the middle of a word. */
export function splitWords(text: string, dialect: Dialect): Words {
  const words: string[] = [];
  const spellings: string[] = [];
  let start = 0;
  let word: string | undefined;
  let quote: string | undefined;
  for (let at = 0; at < text.length; at += 1) {
    const character = text.charAt(at);
    if (word === undefined) start = at;
    if (character === '\\') {
      const escaped = readEscape(text, at + 1, dialect);
      if (!escaped) return { words, spellings, error: `an unknown escape \\${text.charAt(at + 1)}` };
      word = (word ?? '') + escaped.value;
      at += escaped.length;
    } else if (character === quote) {
      quote = undefined;
    } else if (!quote && (character === '"' || character === "'")) {
      [quote, word] = [character, word ?? ''];
    } else if (quote || !' \t\n\r'.includes(character)) {
      word = (word ?? '') + character;
    } else if (word !== undefined) {
      words.push(word);
      spellings.push(text.slice(start, at));
      word = undefined;
    }
  }
  if (quote && dialect !== 'variable') return { words, spellings, error: `a ${quote} quote that is never closed` };
  return word === undefined
    ? { words, spellings }
    : { words: [...words, word], spellings: [...spellings, text.slice(start)] };
}

function readEscape(text: string, at: number, dialect: Dialect): { value: string; length: number } | undefined {
  const next = text.charAt(at);
  if (dialect === 'variable') return { value: next, length: 1 };
  const letter = LETTERS[next];
  if (letter !== undefined) return { value: letter, length: 1 };
  NUMBERED.lastIndex = at;
  const [whole, byte, short, long, octal] = NUMBERED.exec(text) ?? [];
  const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? short ?? long ?? '0', 16);
  if (whole && code !== 0) return { value: String.fromCodePoint(code), length: whole.length };
  return dialect === 'command' ? { value: `\\${next}`, length: 1 } : undefined;
}
