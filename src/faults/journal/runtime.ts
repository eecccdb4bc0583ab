import type { Fact, Gap } from '../../facts/fact.ts';
import { runOf } from '../../facts/kubelet/running.ts';
import { hasFailed } from '../../facts/node/last-run.ts';
import { runtimeNow } from '../../facts/runtime/now.ts';
import { CAUSES } from '../../model/causes/index.ts';
import { Broken } from '../../model/errors.ts';
import { restart, systemctl } from '../../model/fix.ts';
import type { Observation, Observed, Prediction } from '../../model/observation.ts';
import { type Problem, summaryOf } from '../../model/problem.ts';
import { type Complaint, complaintOf, ONLY_LOGGED } from './exit.ts';

/** What the journal says of a runtime that has failed, or that runs and does not serve. */
export const runtimeComplaint: Fact<Complaint | undefined> = async ({ get }) => {
  const { unit, answer } = await get(runtimeNow);
  if (answer?.outcome === 'serves') return undefined;
  if (!answer && !hasFailed(await get(runOf(unit)))) return undefined;
  const complaint = await get(complaintOf(unit));
  return !answer || complaint.isReason ? complaint : undefined;
};

/** Where another check has found why the runtime is down, its journal is the second witness. */
export function confirmingOwner(gap: Gap, complaint: Complaint | undefined): Observation[] {
  if (!(gap instanceof Broken) || !complaint?.line || !complaint.isReason || complaint.mended) return [];
  const confirms = ({ check, finding }: Prediction): boolean =>
    check === gap.owner && finding.effect === 'kubelet' && finding.basis === 'predicted';
  return [{ kind: 'confirmation', line: complaint.line, confirms }];
}

/** Puts the runtime's own words to a problem that its state or its socket shows. */
export function withComplaint(problem: Problem, complaint: Complaint): Observed<Problem> {
  const { unit, run, line, known, mended, isReason, fix } = complaint;
  if (!line || problem.cause === 'runtime-starting') return problem;
  if (mended) {
    return {
      ...problem,
      message: `${problem.message} Since it said so, ${mended}.`,
      observed: line.text,
      fix: {
        text: `Restart ${unit}.`,
        steps: [...(hasFailed(run) ? [systemctl('reset-failed', unit)] : []), restart(unit)],
      },
    };
  }
  // One that was killed once comes back by itself.
  if (!problem.stops && !isReason && run.active !== 'failed' && run.restarts < 2) return problem;
  const owner = known && CAUSES[known.cause].check;
  return {
    ...problem,
    stops: 'kubelet',
    basis: 'seen',
    cause: known?.cause ?? problem.cause,
    summary: known ? `${summaryOf(problem)}: ${known.summary}` : problem.summary,
    message: `${problem.message} It said: ${line.text}`,
    evidence: [line],
    fix: fix ?? (isReason ? `Remove the cause at the end of that error, then restart ${unit}.` : problem.fix),
    neverHolds: problem.stops ? undefined : ONLY_LOGGED,
    observations: [{ kind: 'logged', line, explainedBy: ({ check }) => check === owner }],
  };
}
