import { posix } from 'node:path';
import type { Files } from './host.ts';

export function isGlob(pattern: string): boolean {
  return /[*?[]/.test(pattern);
}

/** Matches a name or a path against `*`, `?` and `[...]`. No wildcard matches a slash. */
export function matchesGlob(pattern: string, text: string): boolean {
  const tokens = pattern.match(/\[[!^]?\]?[^\]]*\]|./gs) ?? [];
  // Going back only to the latest star keeps the cost bounded, where a regular expression would not.
  let [token, at, star, resume] = [0, 0, -1, 0];
  while (at < text.length) {
    if (tokens[token] === '*') [star, resume, token] = [token, at, token + 1];
    else if (matchesOne(tokens[token], text.charAt(at))) [token, at] = [token + 1, at + 1];
    else if (star !== -1 && text[resume] !== '/') [token, at] = [star + 1, ++resume];
    else return false;
  }
  return tokens.slice(token).every((rest) => rest === '*');
}

function matchesOne(token: string | undefined, character: string): boolean {
  if (token === undefined || token === character) return token !== undefined;
  if (character === '/' || token.length === 1) return token === '?' && character !== '/';
  const negated = /^\[[!^]/.test(token);
  const members = token.slice(negated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return (
    negated !== members.some((range) => range.charAt(0) <= character && character <= range.charAt(range.length - 1))
  );
}

/** The sorted paths that an absolute pattern matches. Go's globs match names that start with a dot, and C's do not. */
export function expandGlob(files: Files, pattern: string, { dotFiles = false } = {}): string[] {
  let paths = ['/'];
  for (const part of pattern.split('/').filter(Boolean)) {
    const wanted = (name: string): boolean =>
      (dotFiles || !name.startsWith('.') || part.startsWith('.')) && matchesGlob(part, name);
    paths = paths.flatMap((folder) =>
      (isGlob(part) ? files.list(folder).filter(wanted) : [part]).map((name) => posix.join(folder, name)),
    );
  }
  return isGlob(posix.basename(pattern)) ? paths : paths.filter((path) => files.stat(path).type !== 'missing');
}
