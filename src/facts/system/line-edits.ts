import type { Evidence } from '../../model/evidence.ts';
import { editCommand } from '../edit-command.ts';

// Commands for a fix. None adds or removes a line, so those of several findings can be run in any order.

/** `pattern` and `replacement` are sed's, and hold no `|`. */
export function replaceOnLine({ path, line }: Evidence, pattern: string, replacement: string): string {
  return editCommand(path, `${line}s|${pattern}|${replacement}|`);
}

export function commentOut({ path, line }: Evidence): string {
  return editCommand(path, `${line}s/^/#/`);
}
