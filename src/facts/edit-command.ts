import { shellQuote } from '../model/text.ts';

/** The command that runs a sed script on a file. A file that is a link stays one. */
export function editCommand(path: string, script: string): string {
  return `sed -i --follow-symlinks ${shellQuote(script)} ${shellQuote(path)}`;
}
