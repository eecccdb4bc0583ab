// Reports as the agent builds them, for tests of what reads or presents one.

import { fail, warn } from '../../src/engine/plugins/findings.ts';
import { decideGate } from '../../src/gate/decide.ts';
import { pass, skip, unknown } from '../../src/model/finding.ts';
import { buildReport, checkResult } from '../../src/model/report.ts';

/** Text that means something to a terminal, to TAP, to XML or to Prometheus. */
export const AWKWARD_TEXT = 'a "b" \\ # SKIP <c> & ]]> \x1b[31m\x00\uffff\ud800 é\n...\nok 9\nBail out!\n} 1\nx{';

export function reportOf(host, findingsById) {
  const checks = Object.entries(findingsById).map(([id, findings]) => checkResult(id, [findings].flat()));
  const report = buildReport(
    { layout: 'kubespray', stage: 'joined', ...host },
    checks,
    new Date('2026-01-05T09:30:00Z'),
  );
  return { ...report, gate: decideGate(report, []) };
}

export const RUNC_OFF_PATH = fail({
  summary: "runc is not on containerd's PATH",
  message: 'No pod will start.',
  effect: 'pods',
  evidence: [{ path: '/etc/containerd/config.toml', line: 3, text: 'runtime_type = "io.containerd.runc.v2"' }],
  fix: 'Point the opt plugin at /opendata.',
});

/** One check of each status, with `text` wherever a host's text can appear. */
export function everyStatus(text = 'plain') {
  const evidence = [{ path: `/etc/${text}`, line: 7, text }];
  const problem = { summary: text, message: text, observed: text, fix: text, commands: [text], evidence };
  return reportOf(
    { name: text },
    {
      failing: [fail({ ...problem, effect: 'kubelet' }), fail({ ...problem, effect: 'kubelet', evidence: [] })],
      warning: warn(problem),
      unseen: unknown(text),
      passing: pass(text),
      skipped: skip(text),
    },
  );
}
