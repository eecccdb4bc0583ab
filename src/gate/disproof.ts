import type { Finding } from '../model/finding.ts';
import { buildReport, checkResult, type Report } from '../model/report.ts';
import { keyOf } from './decide.ts';

export const SEND_SNAPSHOT =
  'run "kubelet-preflight snapshot --output node.json" as root, and send that file with a bug report';

/** These also judge the runtime's next start, of which a kubelet beside the running one proves nothing. */
const ALSO_OF_THE_RUNTIME = /^(?:runtime-.*|units|binaries|disk|cgroup-driver)$/;

/** The report on a kubelet that has stayed up in spite of the failures with these keys, and the checks that erred. */
export function withDisproof(report: Report, keys: readonly string[]): { report: Report; disproved: string[] } {
  const disproved = new Set<string>();
  const checks = report.checks.map((check) => {
    const { id, plugin } = check;
    // A plugin may fail a node by a site's own rules, which no kubelet can disprove.
    const erred = (finding: Finding): boolean => !plugin && keys.includes(keyOf({ id, ...finding }));
    if (!check.findings.some(erred)) return check;
    disproved.add(id);
    const correct = ALSO_OF_THE_RUNTIME.test(id) ? doubted : withdrawn;
    return checkResult(
      id,
      check.findings.map((finding) => (erred(finding) ? correct(finding) : finding)),
    );
  });
  return { report: buildReport(report.host, checks, new Date(report.time)), disproved: [...disproved] };
}

function withdrawn({ summary, message, evidence }: Finding): Finding {
  return {
    status: 'warn',
    summary: `a prediction was wrong: ${summary}`,
    message: `The kubelet has stayed up, so this prediction was wrong: ${message}`,
    basis: 'seen',
    evidence,
    fix: `The node needs no change. To have the check corrected, ${SEND_SNAPSHOT}.`,
  };
}

function doubted(finding: Finding): Finding {
  const doubt = `The kubelet has stayed up, so either this waits for the runtime's next start, or the prediction was wrong. If it was, ${SEND_SNAPSHOT}.`;
  return { ...finding, message: `${finding.message} ${doubt}` };
}
