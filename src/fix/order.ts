// Puts the steps of several fixes in one order that is right for all of them.
import { type Edit, REBOOT, RELOAD, type Step } from '../model/fix.ts';

type Append = Step & { do: 'append' };

const EDITS: readonly Step['do'][] = ['replace-text', 'replace-line', 'insert', 'strip', 'write', 'append'];
const UNIT_FILE = /\/systemd\/system(?:\.\w+)?\//;

export function isEdit(step: Step): step is Edit {
  return EDITS.includes(step.do);
}

/** These come once, at the end of a report. */
export function isClosing(step: Step): boolean {
  if (step.do === 'unit') return ['reset-failed', 'start', 'restart'].includes(step.verb);
  return step.do === 'reload' || step.do === 'reboot';
}

/**
 * Fixes whose steps depend on each other, so that they must be run as one. The groups themselves can be run in any
 * order, or not at all.
 */
export function groupsOf<T extends { steps: readonly Step[] }>(fixes: readonly T[]): T[][] {
  const reshaped = new Set(fixes.flatMap(({ steps }) => steps.filter(reshapes).map(({ path }) => path)));
  const ties = ({ steps }: T): string[] =>
    steps
      .filter((step) => !isClosing(step))
      .map((step) => (isEdit(step) && reshaped.has(step.path) ? step.path : JSON.stringify(step)));
  let groups: T[][] = [];
  for (const fix of fixes) {
    const own = new Set(ties(fix));
    const tied = groups.filter((group) => group.flatMap(ties).some((tie) => own.has(tie)));
    const members = new Set([...tied.flat(), fix]);
    groups = [...groups.filter((group) => !tied.includes(group)), fixes.filter((one) => members.has(one))];
  }
  return groups;
}

/** It changes what another edit's line number, or the end of the file, stands for. */
function reshapes(step: Step): step is Edit {
  if (step.do === 'replace-line') return step.lines.length !== 1;
  return step.do === 'insert' || step.do === 'write' || (step.do === 'append' && step.heading !== undefined);
}

/** All but the closing steps, each once. A file is edited from the bottom up, so that no edit moves another's line. */
export function mainSteps(all: readonly Step[]): Step[] {
  const steps = joinAppends(distinct(all.filter((step) => !isClosing(step))));
  const queue = steps.filter(isEdit).sort((a, b) => rankOf(b) - rankOf(a));
  return steps.flatMap((step): Step | Step[] =>
    isEdit(step)
      ? queue.splice(
          queue.findIndex(({ path }) => path === step.path),
          1,
        )
      : step,
  );
}

function rankOf(edit: Edit): number {
  if (edit.do === 'write' || edit.do === 'strip') return Number.MAX_SAFE_INTEGER;
  if (edit.do === 'append') return edit.heading ? -2 : -1;
  return edit.do === 'insert' ? edit.line + 0.5 : edit.line;
}

function joinAppends(steps: readonly Step[]): Step[] {
  const appends = steps.filter((step): step is Append => step.do === 'append');
  return steps.flatMap((step): Step[] => {
    if (step.do !== 'append' || !step.heading) return [step];
    const same = appends.filter(({ path, heading }) => path === step.path && heading === step.heading);
    return same[0] === step ? [{ ...step, lines: [...new Set(same.flatMap(({ lines }) => lines))] }] : [];
  });
}

/** Each daemon starts once, and the kubelet last. A reboot does for all of them. */
export function closingSteps(all: readonly Step[]): Step[] {
  if (all.some((step) => step.do === 'reboot')) return [REBOOT];
  const reloads = all.some((step) => step.do === 'reload' || ('path' in step && UNIT_FILE.test(step.path)));
  const units = all.filter((step) => step.do === 'unit').filter(isClosing);
  const having = (verb: string): typeof units => units.filter((step) => step.verb === verb);
  const starts = new Map([...having('start'), ...having('restart')].map((step) => [step.unit, step]));
  const kubeletLast = [...starts.values()].sort((a, b) => Number(a.unit === 'kubelet') - Number(b.unit === 'kubelet'));
  return [...(reloads ? [RELOAD] : []), ...distinct(having('reset-failed')), ...kubeletLast];
}

/** Two edits that want different things of one line cannot both be made. */
export function hasClash(steps: readonly Step[]): boolean {
  const edits = steps.filter(isEdit).filter((edit) => edit.do === 'replace-line' || edit.do === 'replace-text');
  return edits.some(
    (edit) =>
      edit.do === 'replace-line' &&
      edits.some((other) => other !== edit && other.path === edit.path && other.line === edit.line),
  );
}

function distinct<T extends Step>(steps: readonly T[]): T[] {
  return [...new Map(steps.map((step) => [JSON.stringify(step), step])).values()];
}
