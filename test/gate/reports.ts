import { decideGate } from '../../src/gate/decide.ts';
import { gateReport } from '../../src/gate/outcome.ts';
import { fail } from '../../src/model/finding.ts';
import { buildReport, checkResult } from '../../src/model/report.ts';

export function failing(id, effect, details = {}) {
  return checkResult(id, [
    fail({ effect, summary: `${id} is broken`, message: 'It will stop.', fix: 'Mend it.', ...details }),
  ]);
}

export function reportOf(checks, host = {}) {
  return buildReport({ name: 'node1', layout: 'kubeadm', stage: 'joined', ...host }, checks, new Date(0));
}

export function gated(checks, mode = 'enforce', occasion = 'start', heldAlready = false) {
  const report = reportOf(checks);
  return gateReport({ ...report, gate: decideGate(report, []) }, mode, occasion, heldAlready);
}
