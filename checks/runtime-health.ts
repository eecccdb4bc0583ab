import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { RUNTIMES } from '../src/facts/runtime/index.ts';
import { confirmingOwner, runtimeComplaint, withComplaint } from '../src/faults/journal/runtime.ts';
import { type RuntimeHealth, runtimeHealth } from '../src/faults/runtime-health/health.ts';
import type { CauseId } from '../src/model/causes/index.ts';
import { pass, skip } from '../src/model/finding.ts';
import { restart, systemctl } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
import { atLeast } from '../src/model/version.ts';

const healthOrGap = attempt(runtimeHealth);
const complaintIfKnown = optional(runtimeComplaint);

export default defineCheck({
  id: 'runtime-health',
  title: 'a running runtime answers, and has CRI loaded',
  needs: { health: healthOrGap, complaint: complaintIfKnown },
  judge({ health: { value, gap }, complaint }) {
    if (gap) return { ...findingForGap(gap), observations: confirmingOwner(gap, complaint) };
    const outcome = judgeAnswer(value);
    return complaint && !('status' in outcome) ? withComplaint(outcome, complaint) : outcome;
  },
});

function judgeAnswer(health: RuntimeHealth): Outcome {
  const { answer, kind, socket, kubelet } = health;
  const { title } = RUNTIMES[kind];
  if (!answer) return judgeStopped(health);
  const unwell = (cause: CauseId, summary: string, reason: string): Problem => ({
    cause,
    stops: 'kubelet',
    summary,
    message: `The kubelet will exit at start: ${reason}.`,
    ...byRestart(health),
  });
  switch (answer.outcome) {
    case 'serves':
      if (answer.api === 'v1alpha2' && kubelet && atLeast(kubelet, '1.26')) {
        return unwell(
          'cri-not-served',
          `the running ${title} lacks CRI v1`,
          `${title} ${answer.version}, which is still running, serves only CRI v1alpha2`,
        );
      }
      return pass(
        `${[title, answer.version].filter(Boolean).join(' ')} answers ${answer.api === 'docker' ? '' : `CRI ${answer.api} `}on ${socket}`,
      );
    case 'no-cri':
      return unwell(
        'cri-not-served',
        `${title} runs without its CRI plugin`,
        `${title} answers "unknown service" on ${socket}. Its CRI plugin failed to load, or was off when it started`,
      );
    case 'refused':
      return unwell(
        'runtime-unreachable',
        `${title} is not listening on ${socket}`,
        `${title} is running, but ${socket} ${answer.detail}`,
      );
    case 'silent':
      return unwell(
        'runtime-hangs',
        `${title} does not answer`,
        `${title} takes connections on ${socket}, and does not answer them`,
      );
    case 'error':
      if (!/not initialized/.test(answer.detail))
        return unwell(
          'runtime-down',
          `${title} answers with an error`,
          `${title} answers on ${socket} with: ${answer.detail}`,
        );
      return {
        cause: 'runtime-starting',
        summary: `${title} is still starting`,
        message: `${title} is still restoring its containers. The kubelet retries until it is done.`,
        fix: `Wait. If it lasts, read journalctl -u ${health.unit}.`,
        transient: true,
      };
  }
}

function byRestart({ unit, socket }: RuntimeHealth): Pick<Problem, 'fix' | 'transient' | 'evidence'> {
  const text = `Its files show no fault, so restart it. If that does not help, journalctl -u ${unit} has the reason.`;
  return { evidence: [{ path: socket }], fix: { text, steps: [restart(unit)] }, transient: true };
}

function judgeStopped(health: RuntimeHealth): Outcome {
  const { kind, unit, state, startsOnDemand } = health;
  const { title } = RUNTIMES[kind];
  if (state?.sub === 'auto-restart' || state?.active === 'failed') {
    return {
      cause: 'runtime-down',
      // Its next start may succeed, if the cause has been mended since. Only a unit that has none coming is surely down.
      stops: state.active === 'failed' && !startsOnDemand ? 'kubelet' : undefined,
      summary: `${title} ${state.active === 'failed' ? 'has failed' : 'keeps exiting'}`,
      message: `${unit} last ended with status ${state.exitStatus} (${state.result}), and the kubelet cannot run without it.`,
      ...byRestart(health),
    };
  }
  if (state?.active !== 'inactive' || startsOnDemand) return skip(`${title} is not running yet, so it cannot be asked`);
  return {
    cause: 'runtime-stopped',
    summary: `${title} is stopped`,
    message: `Starting the kubelet does not start ${unit}, and the kubelet exits until it runs.`,
    fix: { text: `Start ${unit}, unless the host is still booting.`, steps: [systemctl('start', unit)] },
    transient: true,
  };
}
