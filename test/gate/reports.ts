import { fail } from '../../src/engine/plugins/findings.ts';
import { gateReport } from '../../src/gate/outcome.ts';
import { buildReport, checkResult } from '../../src/model/report.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';

export const ENFORCE = { ...DEFAULT_SETTINGS, mode: 'enforce' };

export function failing(id, effect, details = {}) {
  return checkResult(id, [
    fail({ effect, summary: `${id} is broken`, message: 'It will stop.', fix: 'Mend it.', ...details }),
  ]);
}

export function reportOf(checks, host = {}) {
  const cold = { name: 'node1', layout: 'kubeadm', stage: 'joined', podsRunning: false };
  return buildReport({ ...cold, ...host }, checks, new Date(0));
}

export function gated(checks, { mode = 'enforce', occasion = 'start', action = 'held', host, ...start } = {}) {
  return gateReport(reportOf(checks, host), { ...ENFORCE, mode }, occasion, { action, predictedExits: [], ...start });
}

/** No real time passes. */
export function fakeClock(from = 0) {
  let time = from;
  return {
    signal: new AbortController().signal,
    now: () => time,
    sleep: async (ms) => {
      time += ms;
    },
  };
}
