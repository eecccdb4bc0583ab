import type { Evidence } from '../../model/evidence.ts';
import { shellQuote } from '../../model/text.ts';

// Commands for a fix. None adds or removes a line, so those of several findings can be run in any order.

/** `pattern` and `replacement` are sed's, and hold no `|`. */
export function replaceOnLine({ path, line }: Evidence, pattern: string, replacement: string): string {
  return `sed -i --follow-symlinks ${shellQuote(`${line}s|${pattern}|${replacement}|`)} ${shellQuote(path)}`;
}

export function commentOut({ path, line }: Evidence): string {
  return `sed -i --follow-symlinks '${line}s/^/#/' ${shellQuote(path)}`;
}
