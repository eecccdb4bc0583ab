import { imageErrorIn, withoutQueries } from '../../model/image-errors.ts';
import { clipped } from '../../model/text.ts';
import type { Probe } from '../host.ts';
import { runProgram } from '../run-program.ts';

const RECENT = 6;
/** The machine config daemon does not exit. It logs this, sleeps a minute and starts over. */
const RETRIED = /firstboot_complete_machineconfig\.go:\d+\] error: /;
const LOG_HEADER = /^[IWEF]\d{4} [^\]]*\] /;

/** The latest error among a unit's last journal lines, of any boot, without the signed URLs that it may hold. */
export const unitError: Probe<{ unit: string; running: boolean }, string | null> = {
  id: 'unit-error',
  async run({ unit, running }, signal) {
    const args = [`--unit=${unit}`, '--lines=200', '--output=cat', '--no-pager', '--quiet'];
    return unitErrorIn((await runProgram({ program: 'journalctl', args }, signal)).stdout, running);
  },
};

export function unitErrorIn(journal: string, running: boolean): string | null {
  const all = journal.trimEnd().split('\n');
  // A unit that still runs and has said more since an error is past it, unless that error keeps coming back.
  const loops = all.filter((one) => RETRIED.test(one)).length > 1;
  const lines = running && !loops ? all.slice(-RECENT) : all;
  const line =
    retriedError(lines) ??
    lines.findLast(imageErrorIn) ??
    lines.findLast((one) => /^(?:error|fatal)\b|^F\d{4} |due to error: /i.test(one));
  return line ? clipped(withoutQueries(line.replace(LOG_HEADER, '')), 2000) : null;
}

/** With the lines that it quotes from rpm-ostree, which have no header. */
function retriedError(lines: readonly string[]): string | undefined {
  const start = lines.findLastIndex((one) => RETRIED.test(one));
  if (start === -1) return undefined;
  const end = lines.findIndex((one, at) => at > start && LOG_HEADER.test(one));
  return lines.slice(start, end === -1 ? undefined : end).join(' ');
}
