import type { UnitSetting } from '../../facts/syntax/unit-file.ts';
import type { Evidence } from '../../model/evidence.ts';
import { place } from '../../model/evidence.ts';
import { commentOut, type Fix, restart, type Step } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';

/** Something that a unit needs in order to start, and does not have. */
export interface Unmet extends Pick<Problem, 'cause'> {
  /** Completes "UNIT ...". */
  reason: string;
  evidence: Evidence[];
  fix: Fix;
  /** The path whose absence is all that is wrong. */
  missing?: string;
}

/** A change to one line. A package's own file gets no steps, since the next upgrade would undo them. */
export function onLine({ path }: Evidence, text: string, ...steps: Step[]): Fix {
  return { text, file: path, steps: /^(?:\/usr)?\/lib\//.test(path) ? [] : steps };
}

export function withoutSetting({ key, source, lines }: UnitSetting): Fix {
  return onLine(source, `Remove ${key}= from ${place(source)}.`, ...lines.map(commentOut));
}

/** systemd reads environment files anew at each start, and unit files only when it is told to. */
export function thenRestart(unit: string, { steps = [], ...fix }: Fix): Fix {
  const reload = (fix.file ? fix.file.includes('/systemd/') : steps.length === 0)
    ? 'run systemctl daemon-reload, and '
    : '';
  return {
    ...fix,
    text: `${fix.text} Then ${reload}restart ${unit}.`,
    steps: steps.length > 0 ? [...steps, restart(unit)] : [],
  };
}
