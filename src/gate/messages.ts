import { place } from '../model/evidence.ts';
import { clipped, counted, listed, printable, shellQuote } from '../model/text.ts';
import type { NamedFinding } from './decide.ts';
import { SEND_SNAPSHOT } from './disproof.ts';
import { failuresOf, type GateReport } from './outcome.ts';

const MOST_FAILURES_AT_LOGIN = 5;
const MOST_CHARACTERS = 1000;

/** What the gate does about this report. */
export function headline(report: GateReport): string {
  const { held, wouldHold, holdsAt, mode, occasion, action, disproved } = report.gate;
  if (disproved) {
    const unless = report.verdict === 'fail' ? ", unless it waits for the runtime's next start" : '';
    return `the kubelet has stayed up, so the prediction of ${listed(disproved)} was wrong${unless}; ${SEND_SNAPSHOT}`;
  }
  if (report.verdict !== 'fail') return withoutFailure(report);
  if (held) return 'the kubelet is held, and starts by itself once this is fixed';
  if (occasion === 'early') return 'a check failed before the release image was pulled';
  const starts = occasion === 'start' && action !== 'not-asked';
  if (!wouldHold) return starts ? 'a check failed, and the kubelet starts all the same' : 'a check fails on this node';
  const gate = mode === 'enforce' ? 'the gate' : 'enforce mode';
  if (!starts)
    return `a check fails, and ${gate} would hold the kubelet at ${holdsAt === 'next-boot' ? 'the next boot' : 'its next start'}`;
  if (action === 'trying') return 'the kubelet is let try, and the gate will hold it if it fails';
  if (action === 'unconfirmed') return 'the kubelet starts, as the runtime has not confirmed this';
  return holdsAt === 'next-boot'
    ? `the kubelet starts, but ${gate} would hold it at the next boot`
    : `the kubelet starts, but ${gate} would hold it`;
}

function withoutFailure(report: GateReport): string {
  if (nothingChecked(report)) return 'no check came to a result, so the node is unchecked';
  if (report.gate.wouldHold)
    return 'a warning becomes a failure at the next boot, for which enforce mode would hold the kubelet';
  const unknowns = report.checks.filter(({ status }) => status === 'unknown').length;
  if (unknowns > 0) return `${counted(unknowns, 'check')} could not tell, and the others found no failure`;
  return report.gate.occasion === 'early' ? 'the early checks found no fault' : 'no check fails';
}

export function nothingChecked({ verdict, checks }: GateReport): boolean {
  return verdict === 'unknown' && checks.every(({ status }) => status === 'unknown' || status === 'skip');
}

function title({ status, id, summary }: NamedFinding): string {
  return printable(clipped(`${status}[${id}]: ${summary}`, MOST_CHARACTERS));
}

/** Where the fault is. A confirmed fault that no file shows has only the socket or journal that confirmed it. */
function where({ basis, evidence }: NamedFinding): string {
  const [first] = evidence;
  if (!first || (basis === 'both' && evidence.length === 1 && first.line === undefined)) return '';
  return ` (${printable(clipped(place(first), MOST_CHARACTERS))})`;
}

/** A whole finding on one line. */
export function findingLine(finding: NamedFinding): string {
  const { summary, message, fix } = finding;
  const parts = [message === summary ? '' : ` ${message}`, fix ? ` Fix: ${fix}` : ''];
  return `${title(finding)}${where(finding)}.${parts.map((part) => printable(clipped(part, MOST_CHARACTERS))).join('')}`;
}

/** For the kubelet's own journal. One line, since `systemctl status` shows ten and systemd fills most of them. */
export function noticeText(report: GateReport): string | undefined {
  const [first, ...others] = failuresOf(report);
  if (!first) return nothingChecked(report) ? `kubelet-preflight, ${report.time}: ${headline(report)}.` : undefined;
  const more = others.length > 0 ? `, and ${others.length} more` : '';
  return `kubelet-preflight, ${report.time}: ${title(first)}${where(first)}${more}; ${headline(report)}. For the fix, run kubelet-preflight.`;
}

/** In full, since sudo's PATH lacks /usr/local/bin on RHEL and /opt/bin on most hosts. */
function ownCommand(): string {
  return process.execPath.endsWith('/kubelet-preflight') ? shellQuote(process.execPath) : 'kubelet-preflight';
}

/** Every user can read this, so it names the causes and quotes no file. */
export function loginText(report: GateReport): string | undefined {
  const titles = [...new Set(failuresOf(report).map(title))];
  if (titles.length === 0 && !nothingChecked(report)) return undefined;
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
