import { imageErrorIn, withoutQueries } from '../../model/image-errors.ts';
import { clipped } from '../../model/text.ts';
import type { Probe } from '../host.ts';
import { runProgram } from '../run-program.ts';

/** The latest error among a unit's last journal lines, of any boot, without the signed URLs that it may hold. */
export const unitError: Probe<{ unit: string; running: boolean }, string | null> = {
  id: 'unit-error',
  async run({ unit, running }, signal) {
    // A unit that still runs and has said more since an error is past it.
    const args = [`--unit=${unit}`, `--lines=${running ? 6 : 200}`, '--output=cat', '--no-pager', '--quiet'];
    const lines = (await runProgram({ program: 'journalctl', args }, signal)).stdout.split('\n');
    const line = lines.findLast(imageErrorIn) ?? lines.findLast((one) => /^(?:error|fatal)\b/i.test(one));
    return line ? clipped(withoutQueries(line), 2000) : null;
  },
};
