import { defineCheck, type Outcome } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { hasCrashed, SETTLING_MS } from '../src/facts/kubelet/running.ts';
import { type KubeletHealth, kubeletHealth } from '../src/facts/node/kubelet-health.ts';
import { type KubeletExit, kubeletExit } from '../src/faults/journal/kubelet.ts';
import { standingFaults } from '../src/faults/journal/standing.ts';
import { pass, skip } from '../src/model/finding.ts';
import { restart, systemctl } from '../src/model/fix.ts';
import { counted, listed } from '../src/model/text.ts';

const READ_LOG = 'journalctl -u kubelet -n 50 says more.';

const exitIfKnown = optional(kubeletExit);
const standingIfKnown = optional(standingFaults);

export default defineCheck({
  id: 'kubelet-health',
  title: 'a kubelet that has been started stays up, and reports itself healthy',
  needs: { health: kubeletHealth, exit: exitIfKnown, standing: standingIfKnown },
  judge({ health, exit, standing = [] }) {
    const { since } = health.run;
    if (since) return [judgeRunning(health, since.age, exit), ...standing];
    return exit?.failure && !health.awaitsConfig ? exit.failure : judgeStopped(health, exit);
  },
});

/** Only a warning: its journal cannot be read, gives no reason, or is of a cause that may have been mended since. */
function judgeStopped({ run, lastError }: KubeletHealth, exit?: KubeletExit): Outcome {
  const since = exit?.mended ? ` Since then ${exit.mended}.` : '';
  if (!hasCrashed(run) && exit?.error) {
    return {
      cause: 'first-command-fails',
      basis: 'seen',
      message: `The kubelet's unit last failed before it came to the kubelet.${since}`,
      observed: exit.error,
      fix: `If it fails again, remove the cause of that error. ${READ_LOG}`,
      transient: true,
    };
  }
  if (!hasCrashed(run))
    return skip(run.active === 'activating' ? 'the kubelet is starting' : 'the kubelet is not running');
  const givenUp = run.active === 'failed';
  const [summary, next] = givenUp
    ? ['the kubelet has exited, and stays down', 'will not start it again']
    : run.restarts === 0
      ? ['the kubelet has exited', 'is about to start it again']
      : ['the kubelet keeps exiting', `has restarted it ${counted(run.restarts, 'time')}`];
  return {
    cause: 'kubelet-exits',
    summary,
    message: `The kubelet last ended with status ${run.exitStatus}, and systemd ${next}.${since}`,
    observed: exit?.error ?? lastError,
    fix: {
      text: `Fix what the other checks report, then restart it. If they all pass, the cause may be gone already. ${READ_LOG}`,
      steps: [systemctl('reset-failed', 'kubelet'), restart('kubelet')],
    },
    transient: !givenUp,
  };
}

function judgeRunning({ run, endpoint }: KubeletHealth, age: number, exit?: KubeletExit): Outcome {
  const health = endpoint?.health;
  if (health?.trouble === undefined && health?.status === 200)
    return pass(`the kubelet runs, and ${endpoint?.url} answers ok`);
  if (age < SETTLING_MS) {
    if (run.restarts === 0) return skip('the kubelet is starting');
    return {
      cause: 'kubelet-exits',
      summary: 'the kubelet was restarted a moment ago',
      message: `systemd has restarted the kubelet ${counted(run.restarts, 'time')}, and it has yet to show that it stays up.`,
      observed: exit?.error,
      fix: `Fix what the other checks report. ${READ_LOG}`,
      transient: true,
    };
  }
  if (!health) return pass('the kubelet runs, with no health endpoint');
  if (health.trouble === undefined && health.failing.length > 0) {
    return {
      stops: 'pods',
      cause: 'kubelet-unhealthy',
      message: `The kubelet runs, but ${endpoint?.url} reports that ${listed(health.failing)} failed, so pods are not being looked after.`,
      fix: {
        text: `See that the runtime answers, then restart the kubelet. ${READ_LOG}`,
        steps: [restart('kubelet')],
        onlyIf: 'crictl ps answers',
      },
      transient: true,
      neverHolds: 'it describes the kubelet that runs now, which a new start replaces',
    };
  }
  return {
    cause: 'kubelet-unhealthy',
    summary: 'the kubelet runs, and its health endpoint does not say ok',
    message: `${endpoint?.url} ${health.trouble ?? `answers with status ${health.status}`}. The kubelet may be stuck, or still waiting for its first certificate.`,
    fix: `Fix what the other checks report. If there is nothing, restart the kubelet. ${READ_LOG}`,
    transient: true,
  };
}
