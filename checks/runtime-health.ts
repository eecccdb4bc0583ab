import { defineCheck } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/daemon.ts';
import { type RuntimeHealth, runtimeHealth } from '../src/facts/runtime/health.ts';
import { type Finding, fail, type Problem, pass, skip, warn } from '../src/model/finding.ts';
import { atLeast } from '../src/model/version.ts';

export default defineCheck({
  id: 'runtime-health',
  title: 'a running runtime answers, and has CRI loaded',
  needs: { health: runtimeHealth },
  judge({ health }): Finding {
    const { answer, kind, socket, kubelet } = health;
    const { title } = RUNTIMES[kind];
    if (!answer) return judgeStopped(health);
    const unwell = (summary: string, cause: string): Finding =>
      fail({ effect: 'kubelet', summary, message: `The kubelet will exit at start: ${cause}.`, ...restart(health) });
    switch (answer.outcome) {
      case 'serves':
        if (answer.api === 'v1alpha2' && kubelet && atLeast(kubelet, '1.26')) {
          return unwell(
            `the running ${title} lacks CRI v1`,
            `${title} ${answer.version}, which is still running, serves only CRI v1alpha2`,
          );
        }
        return pass(
          `${[title, answer.version].filter(Boolean).join(' ')} answers ${answer.api === 'docker' ? '' : `CRI ${answer.api} `}on ${socket}`,
        );
      case 'no-cri':
        return unwell(
          `${title} runs without its CRI plugin`,
          `${title} answers "unknown service" on ${socket}. Its CRI plugin failed to load, or was off when it started`,
        );
      case 'refused':
        return unwell(`${title} is not listening on ${socket}`, `${title} is running, but ${socket} ${answer.detail}`);
      case 'silent':
        return unwell(`${title} does not answer`, `${title} takes connections on ${socket}, and does not answer them`);
      case 'error':
        if (!/not initialized/.test(answer.detail))
          return unwell(`${title} answers with an error`, `${title} answers on ${socket} with: ${answer.detail}`);
        return warn({
          summary: `${title} is still starting`,
          message: `${title} is still restoring its containers. The kubelet retries until it is done.`,
          fix: `Wait. If it lasts, read journalctl -u ${health.unit}.`,
          transient: true,
        });
    }
  },
});

function restart({ unit, socket }: RuntimeHealth): Pick<Problem, 'fix' | 'commands' | 'transient' | 'evidence'> {
  return {
    evidence: [{ path: socket }],
    fix: `Its files show no fault, so restart it. If that does not help, journalctl -u ${unit} has the reason.`,
    commands: [`systemctl restart ${unit}`],
    transient: true,
  };
}

function judgeStopped(health: RuntimeHealth): Finding {
  const { kind, unit, state, startsOnDemand } = health;
  const { title } = RUNTIMES[kind];
  if (state?.sub === 'auto-restart' || state?.active === 'failed') {
    const problem = {
      summary: `${title} ${state.active === 'failed' ? 'has failed' : 'keeps exiting'}`,
      message: `${unit} last ended with status ${state.exitStatus} (${state.result}), and the kubelet cannot run without it.`,
      ...restart(health),
    };
    // Its next start may succeed, if the cause has been mended since. Only a unit that has none coming is surely down.
    return state.active === 'failed' && !startsOnDemand ? fail({ ...problem, effect: 'kubelet' }) : warn(problem);
  }
  if (state?.active !== 'inactive' || startsOnDemand) return skip(`${title} is not running yet, so it cannot be asked`);
  return warn({
    summary: `${title} is stopped`,
    message: `Starting the kubelet does not start ${unit}, and the kubelet exits until it runs.`,
    fix: `Start ${unit}, unless the host is still booting.`,
    commands: [`systemctl start ${unit}`],
    transient: true,
  });
}
