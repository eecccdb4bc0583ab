import { defineCheck, type Outcome } from '../src/facts/check.ts';
import { attempt, type Fact } from '../src/facts/fact.ts';
import { type Trial, trial } from '../src/facts/trial/trial.ts';
import { runtimeHealth } from '../src/faults/runtime-health/health.ts';
import { CAUSES, type CauseId } from '../src/model/causes/index.ts';
import { CannotLook } from '../src/model/errors.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { RELOAD, restart } from '../src/model/fix.ts';
import type { Observation, Observed, Prediction } from '../src/model/observation.ts';
import type { Problem } from '../src/model/problem.ts';

type Refused = Extract<Trial['answer'], { outcome: 'refused' }>;

/** The checks of what every pod needs from the runtime. One error can stem from any of them. */
const EVERY_POD_NEEDS = ['binaries', 'containerd-opt-path', 'runtime-config', 'runtime-version'];
/** These can stop a trial too. One that runs does not clear them: it pulls nothing, sets no limits and writes little. */
const SOME_PODS_NEED = ['registries', 'cgroups', 'disk'];
const PULL = /get sandbox image|pull(?:ing)? image|initializing source/i;

/** A runtime that is down for a cause that another check reports makes this one a skip. */
const trialOrCause: Fact<Trial> = async ({ get }) => {
  if ((await get(attempt(trial))).gap instanceof CannotLook) await get(runtimeHealth);
  return get(trial);
};

export default defineCheck({
  id: 'trial-pod',
  title: 'the runtime really starts a pod',
  needs: { trial: trialOrCause },
  judge: ({ trial }) => [judgeAnswer(trial), ...leftBehind(trial)],
});

function judgeAnswer(trial: Trial): Observed<Outcome> {
  const { answer, title, unit, timeoutMs } = trial;
  switch (answer.outcome) {
    case 'ran':
      return {
        ...pass(`${title} started a sandbox and a container`),
        observations: [...success(trial, `${title} has just run a pod`, isDisprovedByAPod), ...driverWitness(trial)],
      };
    case 'refused':
      return refused(trial, answer);
    case 'timed-out':
      return unknown(`${title} did not start a pod within ${timeoutMs / 1000} s`, {
        fix: `It may be pulling its sandbox image. Try again, or read journalctl -u ${unit}.`,
      });
    case 'not-made':
      return unknown(`no pod was tried on ${title}: ${answer.reason}`);
  }
}

function refused(trial: Trial, { call, words }: Refused): Observed<Problem> {
  const { title, unit, socket, onSameFiles } = trial;
  const isPull = PULL.test(words);
  const line = { path: socket, text: `${call} failed: ${words}` };
  const subject = call === 'RunPodSandbox' ? 'a sandbox' : 'a container';
  const problem: Problem = {
    stops: 'pods',
    basis: 'seen',
    cause: isPull ? 'pause-image-pull-fails' : 'sandbox-fails',
    summary: `${title} refuses to start ${subject}`,
    message: `No pod will start. Asked for ${subject}, ${title} answers: ${words}`,
    evidence: [line],
    fix:
      onSameFiles === false
        ? { text: `Restart ${title}, whose files have changed since it started.`, steps: [RELOAD, restart(unit)] }
        : `Remove the cause at the end of that error. journalctl -u ${unit} may say more.`,
    ...(isPull && { transient: true, neverHolds: 'a pull that fails may succeed later' }),
  };
  const explainedBy = (one: Prediction, cause?: CauseId): boolean => {
    if (one.finding.effect !== 'pods') return false;
    if (isPull && one.finding.cause === 'pause-image-pull-fails') return true;
    if (cause === undefined && isPull) return one.check === 'registries' || one.check === 'runtime-config';
    if (cause === undefined) return isNeededByEveryPod(one) || SOME_PODS_NEED.includes(one.check);
    const { check } = CAUSES[cause];
    if (EVERY_POD_NEEDS.includes(check)) return isNeededByEveryPod(one);
    return one.check === check && [...SOME_PODS_NEED, 'cgroup-driver'].includes(check);
  };
  return { ...problem, observations: [{ kind: 'refusal', line, explainedBy }, ...driverWitness(trial)] };
}

function isNeededByEveryPod({ check, finding }: Prediction): boolean {
  return finding.effect === 'pods' && EVERY_POD_NEEDS.includes(check) && finding.cause !== 'extra-program-unusable';
}

function isDisprovedByAPod(one: Prediction): boolean {
  return isNeededByEveryPod(one) || one.finding.cause === 'pause-image-pull-fails';
}

/** One kind of mismatch lets a pod start and kills it later, so it is the runtime's word on its driver that counts. */
function driverWitness(trial: Trial): Observation[] {
  const { answer, title, socket, givesCgroup } = trial;
  if (!answer.drivers) return [];
  const { kubelet, runtime } = answer.drivers;
  const isMismatch = ({ check, finding }: Prediction): boolean =>
    check === 'cgroup-driver' && finding.effect === 'pods';
  const says = `${title} answers that it uses ${runtime}`;
  if (kubelet === runtime) return success(trial, says, isMismatch);
  if (givesCgroup) return [{ kind: 'confirmation', line: { path: socket, text: says }, confirms: isMismatch }];
  return answer.outcome === 'ran' ? success(trial, `${title} has just run a pod`, isMismatch) : [];
}

function success({ onSameFiles }: Trial, says: string, contradicts: (one: Prediction) => boolean): Observation[] {
  return onSameFiles === undefined ? [] : [{ kind: 'success', says, onSameFiles, contradicts }];
}

/** After a time-out the runtime is already known not to answer. */
function leftBehind({ answer, title }: Trial): Problem[] {
  if (answer.notRemoved === undefined || answer.outcome === 'timed-out' || answer.outcome === 'not-made') return [];
  const message = `Asked to remove the trial pod, ${title} failed: ${answer.notRemoved}`;
  return [{ cause: 'trial-pod-not-removed', basis: 'seen', message }];
}
