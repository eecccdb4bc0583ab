import type { CauseId } from '../model/causes/index.ts';
import type { Evidence } from '../model/evidence.ts';
import type { Effect } from '../model/finding.ts';
import { sortFaults } from './causes.ts';
import { causeOf, evidenceAt, evidenceOf, summaryOf } from './findings.ts';
import { readText } from './line-reader.ts';
import { emptyTally, sightingsOf, tallyReader } from './tally.ts';
import { unexplainedErrors } from './unexplained.ts';

export interface StandingCause {
  cause: CauseId;
  /** `warn` where it may yet pass, or hits only a workload. */
  status: 'fail' | 'warn';
  effect: Effect;
  summary: string;
  /** The lines say that something failed, and not why. */
  vague: boolean;
  /** Redacted. `line` counts from 1 in the lines given. */
  evidence: Evidence[];
  /** Where its latest spell begins and ends. */
  lines: { first: number; last: number };
}

export interface LinesDiagnosis {
  /** Root causes only, the deepest layer first. */
  causes: StandingCause[];
  /** The most telling error that has no signature, and after which nothing shows health. A panic comes first. */
  lastError?: Evidence;
}

/**
 * What stands at the end of some lines of one host, oldest first. It does no I/O.
 * Give them as `journalctl -o short` does, since signatures use the time and the `program[pid]: ` before a message.
 * `source` becomes the path of the evidence.
 */
export function diagnoseLines(lines: readonly string[], source = 'journal'): LinesDiagnosis {
  const tally = emptyTally();
  const reader = tallyReader(source, { newestFirst: false, timed: true }, tally);
  for (const [index, line] of lines.entries()) readText(reader, line, index + 1);
  reader.close();
  const sightings = sightingsOf(tally);
  const causes = sortFaults(sightings).roots.map((root) => ({
    cause: causeOf(root.sighting),
    status: root.status,
    effect: root.sighting.signature.effect,
    summary: summaryOf(root.sighting),
    vague: root.sighting.signature.vague ?? false,
    evidence: evidenceOf(root),
    lines: { first: root.sighting.spell.first.line, last: root.sighting.last.line },
  }));
  return { causes, lastError: unexplainedErrors(sightings).map(evidenceAt)[0] };
}
