import type { Cause } from '../model/causes/cause.ts';
import { CAUSES, type CauseId } from '../model/causes/index.ts';
import type { Evidence } from '../model/evidence.ts';
import { type Effect, type Finding, finding, pass, unknown } from '../model/finding.ts';
import { withoutQueries } from '../model/image-errors.ts';
import { redact } from '../model/redact.ts';
import { clipped, counted, listed } from '../model/text.ts';
import { type Doubt, type Root, sortFaults } from './causes.ts';
import type { Moment } from './moment.ts';
import type { Fault, Signature } from './signature.ts';
import { MILESTONES } from './signatures/milestones.ts';
import { type Sighting, sightingsOf, type Tally } from './tally.ts';
import { unexplainedErrors } from './unexplained.ts';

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

/** The names under which OKD's kubelet logs. */
const OKD_KUBELET = /\b(?:kubenswrapper|hyperkube|kubelet\.sh)\[/;
const OKD_CHECKS = ['release-pivot', 'pull-secret', 'boot-image'];

const CONSEQUENCES: Readonly<Record<Effect, string>> = {
  kubelet: 'The node does not start.',
  pods: 'Pods do not start.',
  cluster: 'The node does not get into its cluster.',
};

const DOUBTS: Readonly<Record<Doubt, string>> = {
  pivot: 'The pivot is still running at the end of the log, and until it is done this is normal.',
  brief: 'By the end of the log this has lasted under a minute, as it does in any restart.',
  pasted: 'The journal below it shows this part working, but it has no time, so which came first is open.',
  cut: 'The words that would show it to be harmless, or over, may have been cut off.',
};

/** `host` names the machine where the input holds several. */
export function diagnoseHost(tally: Tally, host?: string): Diagnosis[] {
  const sightings = sightingsOf(tally);
  const { roots, recovered } = sortFaults(sightings);
  const total = (kind: Signature['kind']): number =>
    sightings.reduce((sum, { signature, count }) => sum + (signature.kind === kind ? count : 0), 0);
  const counts = `${counted(tally.lines, 'line')}, ${total('harmless')} known to be harmless`;
  const named = (text: string): string => (host ? `${host}: ${text}` : text);
  const diagnoses = roots.map((root) => diagnosisOf(root, host));
  if (roots.some(({ status }) => status === 'fail')) {
    return [...diagnoses, { id: LOG_ID, finding: pass(named(`read ${counts}`)) }];
  }
  const onlyHarmless = tally.lines > 0 && total('harmless') === tally.lines;
  const finding = healthOf(sightings, roots, recovered, counts, onlyHarmless);
  return [...diagnoses, { id: LOG_ID, finding: { ...finding, summary: named(finding.summary) } }];
}

function healthOf(
  sightings: Sighting[],
  warnings: Root[],
  recovered: Sighting<Fault>[],
  counts: string,
  onlyHarmless: boolean,
): Finding {
  const [furthest] = MILESTONES.flatMap((milestone) => {
    const seen = milestone.summary ? sightings.find(({ signature }) => signature === milestone) : undefined;
    return seen ? [{ ...milestone, at: seen.last }] : [];
  });
  // A warning may be what the echoes follow from.
  const errors = unexplainedErrors(
    sightings.filter(({ signature }) => warnings.length === 0 || signature.kind !== 'echo'),
  );
  const cut = cutNote(sightings.map(({ last }) => last));
  if (errors.length > 0 || (!furthest && !onlyHarmless)) {
    const reason =
      errors.length > 0
        ? 'the log has errors that no signature explains'
        : `nothing in the log shows a known ${warnings.length > 0 ? 'failure' : 'fault'}, or a healthy node`;
    return unknown(`${reason} (${counts})`, {
      message: cut,
      evidence: errors.map(evidenceAt),
      observed: errors[0] && gist(errors[0]),
      fix: "Give diagnose the node's whole journal (journalctl -b --no-pager), or run kubelet-preflight on the node.",
    });
  }
  const over = [...new Set(recovered.filter(({ signature }) => !signature.vague).map(summaryOf))];
  const sentences = [
    over.length > 0 && `No fault stands at the end of the log. Over by then: ${listed(over)}.`,
    recovered.some(({ last }) => !last.file.timed) &&
      'No times show the order of the lines, so they were read as oldest first.',
    cut,
  ];
  return pass(`${furthest?.summary ?? 'every line is harmless'} (${counts})`, {
    message: sentences.filter(Boolean).join(' ') || undefined,
    evidence: furthest ? [evidenceAt(furthest.at)] : [],
    fix: furthest?.next ?? (over.length > 0 ? 'Nothing to do.' : undefined),
  });
}

function diagnosisOf(root: Root, host?: string): Diagnosis {
  const { sighting, status, echoes, doubt, quoted } = root;
  const { signature, count, first } = sighting;
  const cause = causeOf(sighting);
  const followers = echoes.reduce((sum, echo) => sum + echo.count, 0);
  const sentences = [
    status === 'fail' && CONSEQUENCES[signature.effect],
    doubt && DOUBTS[doubt],
    `The log${host ? ` of ${host}` : ''} says so on ${counted(count, 'line')}${followers > 0 ? `, with ${counted(followers, 'echo', 'echoes')}` : ''}.`,
    signature.vague &&
      signature.quotes &&
      (quoted.length > 0 ? 'No signature knows its last words, so they are quoted.' : 'It does not say why.'),
    cutNote([first]),
  ];
  const details = {
    effect: status === 'fail' ? signature.effect : undefined,
    message: sentences.filter(Boolean).join(' '),
    evidence: evidenceOf(root),
    observed: gist((signature.vague && quoted[0]) || first),
    fix: doubt === 'pivot' ? 'Wait for the pivot and its reboot.' : fixOf(sighting),
  };
  return {
    id: CAUSES[cause].check,
    finding: finding(status, summaryOf(sighting), { ...details, cause, basis: 'seen', count }),
  };
}

function cutNote(lines: readonly Moment[]): string | undefined {
  const width = lines.find(({ file }) => file.cutAt)?.file.cutAt;
  return width
    ? `The lines were cut at ${width} columns, which hides reasons: save them with journalctl --no-pager > FILE.`
    : undefined;
}

export function evidenceOf({ sighting, quoted, echoes }: Root): Evidence[] {
  const own = sighting.signature.vague
    ? [...quoted, sighting.first, sighting.last]
    : [sighting.first, sighting.last, ...quoted];
  return [...new Set([...own, ...echoes.slice(0, MOST_ECHOES).map(({ first }) => first)])].map(evidenceAt);
}

type FaultLine = Pick<Sighting<Fault>, 'signature' | 'reason' | 'subject'> & { first: { text: string } };

export function fixOf(line: FaultLine): string {
  const { fix, okdFix }: Cause = CAUSES[line.reason?.cause ?? causeOf(line)];
  return [(OKD_KUBELET.test(line.first.text) && okdFix) || fix, line.signature.next].filter(Boolean).join(' ');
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

export function evidenceAt({ file, line, text }: Moment): Evidence {
  return { path: file.path, line, text: clipped(safe(text), EVIDENCE_LENGTH) };
}

/** Go wraps errors from the outside in, so the reason is at the end of a line too long to be shown. */
function gist(line: Moment): string | undefined {
  const text = safe(line.text);
  if (text.length <= SHOWN_LENGTH) return undefined;
  const ending = text
    .replaceAll('\\', '')
    .replace(/"(?: \w+=\S{1,200}){1,6}$/, '')
    .slice(-SHOWN_LENGTH);
  return `...${ending.slice(ending.indexOf(' '))}`;
}
