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
    const line = stdout.split('\n').findLast((one) => FATAL.test(one));
    return line ? clipped(redact(line.replace(/^[EF]\d{4} [^\]]*\] /, '')), 600) : null;
  },
};
