import { defineCheck } from '../src/facts/check.ts';
import { hasCrashed, SETTLING_MS } from '../src/facts/kubelet/running.ts';
import { type KubeletHealth, kubeletHealth } from '../src/facts/node/kubelet-health.ts';
import { type Finding, fail, pass, skip, warn } from '../src/model/finding.ts';
import { counted, listed } from '../src/model/text.ts';

const READ_LOG = 'journalctl -u kubelet -n 50 says more.';

export default defineCheck({
  id: 'kubelet-health',
  title: 'a kubelet that has been started stays up, and reports itself healthy',
  needs: { health: kubeletHealth },
  judge: ({ health }) => (health.run.since ? judgeRunning(health, health.run.since.age) : judgeStopped(health)),
});

/** Only a warning: the cause is another check's failure, or has been mended since the last exit. */
function judgeStopped({ run, lastError }: KubeletHealth): Finding {
  if (!hasCrashed(run))
    return skip(run.active === 'activating' ? 'the kubelet is starting' : 'the kubelet is not running');
  const givenUp = run.active === 'failed';
  const next = givenUp
    ? 'systemd will not start it again'
    : `systemd has restarted it ${counted(run.restarts, 'time')}`;
  return warn({
    summary: givenUp ? 'the kubelet has exited, and stays down' : 'the kubelet keeps exiting',
    message: `The kubelet last ended with status ${run.exitStatus}, and ${next}.`,
    observed: lastError,
    fix: `Mend what the other checks report, then restart it. If they all pass, the cause may be gone already. ${READ_LOG}`,
    commands: ['systemctl reset-failed kubelet', 'systemctl restart kubelet'],
    transient: !givenUp,
  });
}

function judgeRunning({ run, endpoint }: KubeletHealth, age: number): Finding {
  const health = endpoint?.health;
  if (health?.trouble === undefined && health?.status === 200)
    return pass(`the kubelet runs, and ${endpoint?.url} answers ok`);
  if (age < SETTLING_MS) {
    if (run.restarts === 0) return skip('the kubelet is starting');
    return warn({
      summary: 'the kubelet was restarted a moment ago',
      message: `systemd has restarted the kubelet ${counted(run.restarts, 'time')}, and it has yet to show that it stays up.`,
      fix: `Mend what the other checks report. ${READ_LOG}`,
      transient: true,
    });
  }
  if (!health) return pass('the kubelet runs, with no health endpoint');
  if (health.trouble === undefined && health.failing.length > 0) {
    return fail({
      effect: 'pods',
      summary: 'the kubelet reports itself unhealthy',
      message: `The kubelet runs, but ${endpoint?.url} reports that ${listed(health.failing)} failed, so pods are not being looked after.`,
      fix: `See that the runtime answers (crictl ps), then restart the kubelet. ${READ_LOG}`,
      commands: ['systemctl restart kubelet'],
      transient: true,
      neverHolds: 'it describes the kubelet that runs now, which a new start replaces',
    });
  }
  return warn({
    summary: 'the kubelet runs, and its health endpoint does not say ok',
    message: `${endpoint?.url} ${health.trouble ?? `answers with status ${health.status}`}. The kubelet may be stuck, or still waiting for its first certificate.`,
    fix: `Mend what the other checks report. If there is nothing, restart the kubelet. ${READ_LOG}`,
    transient: true,
  });
}
