import { closest, distance } from 'fastest-levenshtein';

/** One word for a POSIX shell. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Shows control characters, line breaks and invisible formatting as escapes, so that host text cannot steer a terminal. */
export function printable(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const hex = code.toString(16);
    return ESCAPES[character] ?? (code < 256 ? `\\x${hex.padStart(2, '0')}` : `\\u${hex.padStart(4, '0')}`);
  });
}

/** "a, b and c" */
export function listed(items: readonly string[], conjunction = 'and'): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${conjunction} ${items.at(-1)}`;
}

/** "1 check", "2 checks" */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** The candidate that is spelt most like `name`, however far off. */
export function nearest(name: string, candidates: readonly string[]): string {
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  return candidates[lowered.indexOf(closest(name.slice(0, 200).toLowerCase(), lowered))] ?? '';
}

/** The candidate that `name` could be a typing slip for, if any. */
export function likelyMeant(name: string, candidates: readonly string[]): string | undefined {
  const candidate = nearest(name, candidates);
  const slips = distance(name.slice(0, 200).toLowerCase(), candidate.toLowerCase());
  return candidate !== '' && slips <= Math.max(2, candidate.length / 3) ? candidate : undefined;
}

/** Completes "PATH ...". */
export const NOT_UTF8 =
  'is not UTF-8. If it is UTF-16, as PowerShell writes, convert it with: iconv -f UTF-16 -t UTF-8';
