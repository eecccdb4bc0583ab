import { type Fact, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { hasCrashed, runOf, SETTLING_MS } from '../../facts/kubelet/running.ts';
import { hasFailed } from '../../facts/node/last-run.ts';
import { runtimeNow } from '../../facts/runtime/now.ts';
import { unitJournal } from '../../host/probes/unit-journal.ts';
import { CAUSES, type CauseId } from '../../model/causes/index.ts';
import type { Observed } from '../../model/observation.ts';
import type { Problem } from '../../model/problem.ts';
import { counted } from '../../model/text.ts';
import { type Complaint, complaintOf, ONLY_LOGGED } from './exit.ts';

export interface KubeletExit {
  error?: string;
  /** A clause on what has changed since. */
  mended?: string;
  /** Present where nothing suggests that the next run will go otherwise. */
  failure?: Observed<Problem>;
}

/** At boot the kubelet often exits once or twice because its runtime is not up yet. */
const OF_THE_RUNTIME: readonly CauseId[] = ['runtime-unreachable', 'docker-unreachable', 'cri-not-served'];
const RESTARTS_AT_BOOT = 2;
/** These see the very state that the kubelet met, which changes with no file's time to show it. */
const JUDGE_LIVE_STATE = ['swap', 'ports', 'kernel-defaults'];

export const kubeletExit: Fact<KubeletExit | undefined> = async ({ host, get }) => {
  const unit = await get(kubeletUnit);
  const run = await get(runOf(unit));
  if (run.since) {
    if (run.restarts === 0 || run.since.age >= SETTLING_MS) return undefined;
    return { error: (await host.probe(unitJournal, { units: [unit] })).fatal };
  }
  if (!hasFailed(run)) return undefined;
  const complaint = await get(complaintOf(unit));
  const { line, known, isReason } = complaint;
  const needsRuntime = known ? OF_THE_RUNTIME.includes(known.cause) : /not initialized/.test(line?.text ?? '');
  const mended = complaint.mended ?? (needsRuntime ? await get(optional(runtimeSinceThen)) : undefined);
  const isGivenUp = run.active === 'failed';
  const isCertain = isGivenUp || run.restarts >= RESTARTS_AT_BOOT || (isReason && !needsRuntime);
  // A command before the kubelet that fails without a word may be the gate's.
  const fails = !mended && isCertain && (line !== undefined || (hasCrashed(run) && complaint.journal.at !== undefined));
  return { error: line?.text, mended, failure: fails ? failureOf(complaint, needsRuntime, unit) : undefined };
};

const runtimeSinceThen: Fact<string | undefined> = async ({ get }) => {
  const [{ state, answer }, kubelet] = await Promise.all([get(runtimeNow), get(runOf(await get(kubeletUnit)))]);
  if (answer?.outcome === 'serves') return 'the runtime has come to answer';
  const isStarting = state?.sub === 'start' || answer?.outcome === 'error';
  return isStarting || (state?.startedAfterBoot ?? 0) > kubelet.startedAfterBoot
    ? 'the runtime was started'
    : undefined;
};

function failureOf({ run, line, known, fix }: Complaint, needsRuntime: boolean, unit: string): Observed<Problem> {
  const isGivenUp = run.active === 'failed';
  const state = isGivenUp ? 'has exited, and stays down' : run.restarts === 0 ? 'has exited' : 'keeps exiting';
  const ending = hasCrashed(run)
    ? `The kubelet last ended with status ${run.exitStatus} (${run.result})`
    : `The kubelet's unit last failed before it came to the kubelet (${run.result})`;
  const next = isGivenUp ? 'will not start it again' : `has restarted it ${counted(run.restarts, 'time')}`;
  const cause = known?.cause ?? 'kubelet-exits';
  const { check } = CAUSES[cause];
  return {
    cause,
    stops: 'kubelet',
    basis: 'seen',
    summary: known ? `the kubelet ${state}: ${known.summary}` : `the kubelet ${state}`,
    message: `${ending}${isGivenUp || run.restarts > 0 ? `, and systemd ${next}` : ''}.${line ? ` It said: ${line.text}` : ''}`,
    evidence: [line],
    fix: fix ?? 'Remove the cause at the end of that error, then restart the kubelet. journalctl -u kubelet says more.',
    transient: !isGivenUp,
    neverHolds: ONLY_LOGGED,
    observations: [
      {
        kind: 'logged',
        line: line ?? { path: unit, text: ending },
        explainedBy: ({ check: other, finding }) =>
          (known !== undefined && other === check) ||
          (needsRuntime && other.startsWith('runtime-')) ||
          finding.evidence.some(({ path }) => line?.text.includes(path)),
        followsFrom: ({ finding }) => finding.effect === 'kubelet',
        overIfPasses: JUDGE_LIVE_STATE.includes(check) ? check : undefined,
      },
    ],
  };
}
