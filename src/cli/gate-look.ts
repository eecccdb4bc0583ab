import type { Run } from '../engine/run.ts';
import { factContext } from '../facts/fact.ts';
import { podsRunning } from '../facts/node/identity.ts';
import { examineNode, withEarlierProblems } from '../gate/attempts.ts';
import { TRIAL_CHECK } from '../gate/decide.ts';
import type { KubeletUnit } from '../gate/kubelet-unit.ts';
import type { Occasion } from '../gate/outcome.ts';
import type { GateState } from '../gate/state.ts';
import type { Host } from '../host/host.ts';
import { afterListening } from '../host/patience.ts';
import { API_REQUEST } from '../host/probes/api-request.ts';
import { greeting } from '../host/probes/https.ts';
import { nameServerReply } from '../host/probes/name-server.ts';
import { registryAnswer } from '../host/probes/registry.ts';
import { systemLookup } from '../host/probes/system-lookup.ts';
import { CannotLook } from '../model/errors.ts';
import { buildReport, type Report } from '../model/report.ts';
import { clockUntil } from './gate-systemd.ts';
import { inspect } from './inspection.ts';

/** What can be judged before OKD has pulled its release image. */
const EARLY_CHECKS = ['api-dns', 'clock', 'proxy', 'pull-secret', 'ignition-certificates', 'boot-image'];

/** The network never holds the kubelet, so a start waits for it only this long. The first of a boot does wait for DNS. */
const NETWORK_MS = 200;
const SERVER_PROBES = [API_REQUEST, registryAnswer.id, greeting.id];
const NETWORK_PROBES = [systemLookup.id, nameServerReply.id, ...SERVER_PROBES];

export interface Look {
  report: Report;
  /** The network was too slow for a kubelet that is waiting. */
  hurried: boolean;
}

/** Runs the checks in the way that the occasion, and the kubelet's state, call for. */
export async function look(run: Run, occasion: Occasion, kubelet: KubeletUnit, state: GateState): Promise<Look> {
  const { settings, signal } = run;
  const waiting = occasion === 'start' && kubelet.phase === 'preparing';
  const previous = waiting ? state.start : undefined;
  const enforcing = settings.mode === 'enforce';
  const trial =
    occasion === 'start' &&
    (enforcing || settings.trialInReportMode) &&
    (await factContext(run.openHost(signal), settings).get(podsRunning)) === false;
  let hurried = false;
  const inHurry: Run['openHost'] = (ended) =>
    withLittleNetworkTime(run.openHost(ended), previous ? NETWORK_PROBES : SERVER_PROBES, ended, () => {
      hurried = true;
    });
  const attempt: Run = {
    ...run,
    settings: { ...settings, trial },
    checks: run.checks.filter(({ id }) => occasion !== 'early' || EARLY_CHECKS.includes(id)),
    openHost: waiting ? inHurry : run.openHost,
  };
  const report = await examineNode({
    ...clockUntil(signal),
    examine: () => inspect(attempt),
    atBoot: (waiting && !previous) || (occasion === 'early' && !state.memory),
    needsTrial: waiting && trial && enforcing && !settings.skip.includes(TRIAL_CHECK),
    previous,
  });
  // The look at the host may have taken the trial's own pod for one of the node's.
  const host = trial ? { ...report.host, podsRunning: false } : report.host;
  const checks = hurried ? withEarlierProblems(report, state.report) : report.checks;
  return { report: buildReport(host, checks, new Date(report.time)), hurried };
}

function withLittleNetworkTime(host: Host, probes: readonly string[], ended: AbortSignal, onTimeUp: () => void): Host {
  let timeUp: Promise<void> | undefined;
  return {
    ...host,
    async probe(probe, input) {
      const answer = host.probe(probe, input);
      if (!probes.includes(probe.id)) return answer;
      timeUp ??= new Promise((resolve) => {
        const stop = afterListening(NETWORK_MS, ended, () => resolve(stop()));
      });
      const first = await Promise.race([answer.then((value) => ({ value })), timeUp]);
      if (first) return first.value;
      onTimeUp();
      throw new CannotLook('the kubelet was not kept waiting for the network');
    },
  };
}
