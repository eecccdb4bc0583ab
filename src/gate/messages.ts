import { place } from '../model/evidence.ts';
import { clipped, printable, shellQuote } from '../model/text.ts';
import { failuresOf, type GateReport, type NamedFinding } from './outcome.ts';

const MOST_FAILURES_AT_LOGIN = 5;
const MOST_CHARACTERS = 1000;

/** What the gate does about this report. */
export function headline({ verdict, gate }: GateReport): string {
  if (verdict !== 'fail') return gate.occasion === 'early' ? 'the early checks found no fault' : 'no check fails';
  if (gate.held) return 'the kubelet is held, and starts by itself once this is fixed';
  if (gate.occasion === 'early') return 'a check failed before the release image was pulled';
  if (gate.occasion === 'recheck') {
    if (!gate.wouldHold) return 'a check fails on this node';
    return gate.mode === 'enforce'
      ? 'a check fails, and would hold the kubelet at its next start'
      : 'a check fails, and enforce mode would hold the kubelet at its next start';
  }
  return gate.wouldHold
    ? 'the kubelet starts, but enforce mode would hold it'
    : 'a check failed, and the kubelet starts all the same';
}

function title({ status, id, summary }: NamedFinding): string {
  return printable(clipped(`${status}[${id}]: ${summary}`, MOST_CHARACTERS));
}

/** A whole finding on one line. */
export function findingLine(finding: NamedFinding): string {
  const { summary, message, evidence, fix } = finding;
  const parts = [
    evidence[0] ? ` (${place(evidence[0])}).` : '.',
    message === summary ? '' : ` ${message}`,
    fix ? ` Fix: ${fix}` : '',
  ];
  return title(finding) + parts.map((part) => printable(clipped(part, MOST_CHARACTERS))).join('');
}

/** For the kubelet's own journal. One line, since `systemctl status` shows ten and systemd fills most of them. */
export function noticeText(report: GateReport): string | undefined {
  const [first, ...others] = failuresOf(report);
  if (!first) return undefined;
  const where = first.evidence[0] ? ` (${printable(clipped(place(first.evidence[0]), MOST_CHARACTERS))})` : '';
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  return `kubelet-preflight, ${report.time}: ${title(first)}${where}${more}; ${headline(report)}. For the fix, run kubelet-preflight.`;
}

/** In full, since sudo's PATH lacks /usr/local/bin on RHEL and /opt/bin on most hosts. */
function ownCommand(): string {
  return process.execPath.endsWith('/kubelet-preflight') ? shellQuote(process.execPath) : 'kubelet-preflight';
}

/** Every user can read this, so it names the causes and quotes no file. */
export function loginText(report: GateReport): string | undefined {
  const titles = [...new Set(failuresOf(report).map(title))];
  if (titles.length === 0) return undefined;
  const hidden = titles.length - MOST_FAILURES_AT_LOGIN;
  return [
    `kubelet-preflight, ${report.time}: ${headline(report)}.`,
    ...titles.slice(0, MOST_FAILURES_AT_LOGIN).map((line) => `  ${line}`),
    ...(hidden > 0 ? [`  and ${hidden} more`] : []),
    `  Causes and fixes: sudo ${ownCommand()}`,
    '  To refresh this message: sudo systemctl start kubelet-preflight-recheck',
  ].join('\n');
}

export function troubleText(time: Date, reason: string): string {
  return `kubelet-preflight, ${time.toISOString().replace(/\.\d+Z$/, 'Z')}: nothing was checked, and the kubelet is not held: ${reason}`;
}
