import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import type { Probe } from '../host.ts';
import { runProgram } from '../run-program.ts';

/** Some kubelets print their whole usage, or every goroutine, after the line that matters. */
const LINES = 1000;
const FATAL =
  /^F\d{4} |^Error: |^panic: |"command failed"|"Failed to (?:start|run|listen|load|parse|validate)|Failed (?:to|at step) (?:execute|EXEC|locate)/;

/** The last line of a unit's journal that says why it ended. The rest of the journal goes no further. */
export const lastError: Probe<string, string | null> = {
  id: 'last-error',
  async run(unit, signal) {
    const args = ['--boot', `--unit=${unit}`, `--lines=${LINES}`, '--output=cat', '--quiet', '--no-pager'];
    const { stdout } = await runProgram({ program: 'journalctl', args }, signal);
    return lastErrorIn(stdout);
  },
};

export function lastErrorIn(journal: string): string | null {
  const lines = journal.split('\n');
  const index = lines.findLastIndex((one) => FATAL.test(one));
  const [first = '', ...rest] = lines.slice(index);
  if (index < 0) return null;
  // klog prints a value of several lines between `err=<` and a line that starts with `>`.
  const end = first.endsWith('=<') ? rest.findIndex((one) => /^\s*>/.test(one)) : 0;
  const value = rest.slice(0, end < 0 ? undefined : end).map((one) => one.trim());
  const text = end === 0 ? first : `${first.slice(0, -1)}"${value.join(' ').trim()}"`;
  return clipped(redact(text.replace(/^[EF]\d{4} [^\]]*\] /, '')), 600);
}
