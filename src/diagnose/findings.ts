import { CAUSES, type CauseId } from '../model/causes/index.ts';
import type { Evidence } from '../model/evidence.ts';
import { type Effect, type Finding, fail, pass, unknown, warn } from '../model/finding.ts';
import { withoutQueries } from '../model/image-errors.ts';
import { redact } from '../model/redact.ts';
import { clipped, counted, listed } from '../model/text.ts';
import { type Cause, readCauses } from './causes.ts';
import { isAfter, type Moment } from './moment.ts';
import type { Fault, Signature } from './signature.ts';
import { MILESTONES } from './signatures/milestones.ts';
import { type Sighting, sightingsOf, type Tally } from './tally.ts';

/** The id under which the log as a whole is reported. */
export const LOG_ID = 'log';

export interface Diagnosis {
  id: string;
  finding: Finding;
}

const EVIDENCE_LENGTH = 2000;
/** The text report shows this much of a line. */
const SHOWN_LENGTH = 240;
const MOST_ECHOES = 4;
/** Fewer are the noise of any healthy node. */
const UNKNOWN_ERRORS = 3;

const OKD_CHECKS = ['release-pivot', 'pull-secret', 'boot-image'];

const CONSEQUENCES: Readonly<Record<Effect, string>> = {
  kubelet: 'The node does not start.',
  pods: 'Pods do not start.',
  cluster: 'The node does not get into its cluster.',
};

/** `host` names the machine where the input holds several. */
export function diagnoseHost(tally: Tally, host?: string): Diagnosis[] {
  const sightings = sightingsOf(tally);
  const { causes, recovered } = readCauses(sightings);
  const total = (kind: Signature['kind']): number =>
    sightings.reduce((sum, { signature, count }) => sum + (signature.kind === kind ? count : 0), 0);
  const counts = `${counted(tally.lines, 'line')}, ${total('harmless')} known to be harmless`;
  const named = (text: string): string => (host ? `${host}: ${text}` : text);
  const diagnoses = causes.map((cause) => diagnosisOf(cause, host));
  if (causes.some(({ status }) => status === 'fail')) {
    return [...diagnoses, { id: LOG_ID, finding: pass(named(`read ${counts}`)) }];
  }
  const onlyHarmless = tally.lines > 0 && total('harmless') === tally.lines;
  const finding = healthOf(sightings, recovered, counts, onlyHarmless);
  return [...diagnoses, { id: LOG_ID, finding: { ...finding, summary: named(finding.summary) } }];
}

function healthOf(sightings: Sighting[], recovered: Sighting<Fault>[], counts: string, onlyHarmless: boolean): Finding {
  const reached = MILESTONES.flatMap((milestone) => {
    const seen = milestone.summary ? sightings.find(({ signature }) => signature === milestone) : undefined;
    return seen ? [{ ...milestone, at: seen.last }] : [];
  });
  const errors = sightings.filter(
    ({ signature, count, last }) =>
      signature.kind === 'error' && count >= UNKNOWN_ERRORS && reached.every(({ at }) => isAfter(last, at)),
  );
  const [furthest] = reached;
  if (errors.length > 0 || (!furthest && !onlyHarmless)) {
    return unknown(
      errors.length > 0
        ? `the log ends in errors that have no signature (${counts})`
        : `nothing in the log shows a known fault, or a healthy node (${counts})`,
      {
        evidence: errors.map(({ last }) => evidenceAt(last)),
        fix: "Give diagnose the node's whole journal (journalctl -b), or run kubelet-preflight on the node.",
      },
    );
  }
  const over = [...new Set(recovered.filter(({ signature }) => !signature.vague).map(summaryOf))];
  const summary = `${furthest?.summary ?? 'every line is harmless'} (${counts})`;
  return pass(summary, {
    message: over.length > 0 ? `No fault stands at the end of the log. Over by then: ${listed(over)}.` : undefined,
    evidence: furthest ? [evidenceAt(furthest.at)] : [],
    fix: furthest?.next ?? (over.length > 0 ? 'Nothing to do.' : undefined),
  });
}

function diagnosisOf({ sighting, status, echoes, duringPivot }: Cause, host?: string): Diagnosis {
  const { signature, count, first, last } = sighting;
  const cause = causeOf(sighting);
  const followers = echoes.reduce((sum, echo) => sum + echo.count, 0);
  const sentences = [
    status === 'fail' && CONSEQUENCES[signature.effect],
    duringPivot && 'The pivot is still running at the end of the log, and until it is done this is normal.',
    `The log${host ? ` of ${host}` : ''} says so on ${counted(count, 'line')}${followers > 0 ? `, with ${counted(followers, 'echo', 'echoes')}` : ''}.`,
  ];
  const problem = {
    summary: summaryOf(sighting),
    message: sentences.filter(Boolean).join(' '),
    evidence: [first, last, ...echoes.slice(0, MOST_ECHOES).map((echo) => echo.first)].map(evidenceAt),
    observed: gist(sighting),
    fix: duringPivot ? 'Wait for the pivot and its reboot.' : fixOf(sighting),
  };
  const finding = status === 'fail' ? fail({ ...problem, effect: signature.effect }) : warn(problem);
  return { id: CAUSES[cause].check, finding: { ...finding, cause, basis: 'seen', count } };
}

type FaultLine = Pick<Sighting<Fault>, 'signature' | 'reason' | 'subject'> & { first: { text: string } };

export function fixOf(line: FaultLine): string {
  return [CAUSES[line.reason?.cause ?? causeOf(line)].fix, line.signature.next].filter(Boolean).join(' ');
}

/** A pod's image can fail for the same reasons as a release's, on a host that OKD's checks skip. */
export function causeOf({ signature, reason, first }: FaultLine): CauseId {
  if (!reason) return signature.cause;
  const elsewhere = signature.layer === 'pods' && !/openshift|okd|ocp/i.test(first.text);
  return elsewhere && OKD_CHECKS.includes(CAUSES[reason.cause].check) ? signature.cause : reason.cause;
}

function filled(text: string, { subject = '' }: FaultLine): string {
  return text.replaceAll('%s', () => clipped(subject, 200));
}

export function summaryOf(sighting: FaultLine): string {
  const summary = filled(sighting.signature.summary ?? CAUSES[sighting.signature.cause].summary, sighting);
  return sighting.reason ? `${summary}: ${sighting.reason.reason}` : summary;
}

/** Redacted before it is cut, since half a secret would no longer be recognised. */
function safe(text: string): string {
  return redact(withoutQueries(text.trim()));
}

function evidenceAt({ path, line, text }: Moment): Evidence {
  return { path, line, text: clipped(safe(text), EVIDENCE_LENGTH) };
}

/** Go wraps errors from the outside in, so the reason is at the end of a line too long to be shown. */
function gist({ first }: Sighting): string | undefined {
  const text = safe(first.text);
  if (text.length <= SHOWN_LENGTH) return undefined;
  const ending = text
    .replaceAll('\\', '')
    .replace(/"(?: \w+=\S{1,200}){1,6}$/, '')
    .slice(-SHOWN_LENGTH);
  return `...${ending.slice(ending.indexOf(' '))}`;
}
