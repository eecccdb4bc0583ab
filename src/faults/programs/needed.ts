import type { Program } from '../../facts/programs/finder.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Effect } from '../../model/finding.ts';
import type { Fix } from '../../model/fix.ts';

/** A program that `binaries` judges. */
export interface NeededProgram {
  program: Program;
  /** Who runs it, as in `kubelet.service` or `CRI-O`. */
  neededBy: string;
  /** The line that names it. */
  source?: Evidence;
  /** What stops without it. Absent if the node starts all the same, which makes a fault a warning. */
  effect?: Effect;
  /** Only the agent's own config asks for it. */
  isExtra?: boolean;
  /** It answers `--version` and does nothing else, so a live check may run it to see that it loads. */
  answersVersion?: boolean;
  /** Replaces the general advice for a program that is missing. */
  fixIfMissing?: Fix | string;
}
