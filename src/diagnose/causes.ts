import { isAfter, type Moment, minutesBetween, outdates } from './moment.ts';
import { type Fault, LAYERS, type Sign } from './signature.ts';
import { SIGNATURES } from './signatures/index.ts';
import { OUTAGE_GAP_MINUTES, type Sighting } from './tally.ts';
import { lastWords } from './unexplained.ts';

/** Why a fault that would be a failure is only a warning. */
export type Doubt = 'pivot' | 'brief' | 'pasted' | 'cut';

/** A fault that stands at the end of the log, and follows from no other. */
export interface Root {
  sighting: Sighting<Fault>;
  status: 'fail' | 'warn';
  doubt?: Doubt;
  /** The other faults that follow from it. */
  echoes: Sighting<Fault>[];
  /** What the program that failed said last, the most telling line first. */
  quoted: Moment[];
}

/** Longer than any back-off of the kubelet's, and than a pivot stays silent. */
const QUIET_MINUTES = 15;
/** An excerpt also jumps in time, where its author left lines out. */
const QUIET_LINES = 20;
/** The cluster waits about this long before it calls a node not ready. */
const BRIEF_MINUTES = 1;

/** Sorts the faults of one host into root causes, their echoes, and what the log shows to be over. */
export function sortFaults(sightings: readonly Sighting[]): { roots: Root[]; recovered: Sighting<Fault>[] } {
  const quotedFor = (fault: Sighting<Fault>): Moment[] =>
    lastWords(fault, sightings, linesShowing(fault.signature.curedBy, sightings));
  const faults = sightings
    .filter((one): one is Sighting<Fault> => one.signature.kind === 'fault')
    .filter((fault) => !fault.signature.needsError || quotedFor(fault).length > 0)
    .sort((a, b) => rankOf(a) - rankOf(b) || Number(isAfter(a.first, b.first)) - 0.5);
  const open = faults.filter((fault) => !isOver(fault, sightings));
  const standing = open.filter((fault) => !open.some((other) => supersedes(other, fault)));
  const recovered = faults.filter((fault) => !standing.includes(fault));
  const roots: Root[] = [];
  for (const sighting of standing) {
    const doubt = recovered.some((fault) => ledTo(fault, sighting)) ? 'brief' : doubtAbout(sighting, sightings);
    const status = doubt || isOfSpareDocker(sighting, sightings) ? 'warn' : statusOf(sighting, standing);
    const root = roots.findLast((one) => explains(one, sighting, status));
    if (root) root.echoes.push(sighting);
    else roots.push({ sighting, status, doubt, echoes: [], quoted: quotedFor(sighting) });
  }
  return { roots, recovered };
}

/** By layer. Within one, what says why comes before what does not, and then the table decides. */
function rankOf({ signature }: Sighting<Fault>): number {
  const tier = LAYERS.indexOf(signature.layer) * 2 + Number(signature.vague ?? false);
  return tier * SIGNATURES.length + SIGNATURES.indexOf(signature);
}

function linesShowing(signs: readonly Sign[], sightings: readonly Sighting[]): Moment[] {
  return sightings
    .filter(({ signature }) => signature.kind === 'milestone' && signature.shows.some((sign) => signs.includes(sign)))
    .map(({ last }) => last);
}

function isOver(fault: Sighting<Fault>, sightings: readonly Sighting[]): boolean {
  const { signature, last, relapses } = fault;
  const silence = minutesBetween(last, last.file.end ?? last);
  // A daemon in a crash loop has often just started again.
  if (signature.crash && relapses >= 2 && silence < BRIEF_MINUTES) return false;
  if (linesShowing(signature.curedBy, sightings).some((line) => outdates(line, last))) return true;
  if (interruptsWork(fault, sightings) && silence > OUTAGE_GAP_MINUTES) return true;
  const goesOnQuietly = ({ signature: { kind }, last: line }: Sighting): boolean =>
    (kind === 'milestone' || kind === 'harmless') &&
    /\.go:\d|level=|bootkube/.test(line.text) &&
    (line.file !== last.file || line.order - last.order >= QUIET_LINES) &&
    minutesBetween(last, line) > QUIET_MINUTES;
  return Boolean(signature.recurs) && sightings.some(goesOnQuietly);
}

/** An outage that met a kubelet at work. Its end is not logged. */
function interruptsWork({ signature, spell: { first } }: Sighting<Fault>, sightings: readonly Sighting[]): boolean {
  // A kubelet starts without its API server, and may then have been given a wrong address. It needs its runtime to start.
  const worked = (line: Moment): boolean =>
    line.file === first.file && (signature.layer !== 'cluster' || line.run === first.run);
  return Boolean(signature.outage) && linesShowing(signature.curedBy, sightings).some(worked);
}

/** A daemon that has since been started again, and now stops at something else, is past its earlier fault. */
function supersedes(later: Sighting<Fault>, earlier: Sighting<Fault>): boolean {
  const { layer, vague, warns } = later.signature;
  const { first } = later.spell;
  if (layer !== earlier.signature.layer || vague || warns || !isAfter(first, earlier.last)) return false;
  return first.file === earlier.last.file ? first.run > earlier.last.run : minutesBetween(earlier.last, first) > 1;
}

/** At boot the kubelet may exit because the runtime is not up yet. That is over before systemd starts it again. */
function ledTo(over: Sighting<Fault>, exit: Sighting<Fault>): boolean {
  const { layer, vague, quotes } = exit.signature;
  const atOnce = Math.abs(minutesBetween(over.last, exit.last)) * 60 < 2;
  const isReason = over.signature.layer === layer && !over.signature.vague;
  return Boolean(vague && quotes) && isReason && atOnce && exit.spell.count <= over.spell.count;
}

function doubtAbout(fault: Sighting<Fault>, sightings: readonly Sighting[]): Doubt | undefined {
  const { signature, last, spell } = fault;
  if (awaitsPivot(fault, sightings)) return 'pivot';
  if (signature.outage && minutesBetween(spell.first, last) < BRIEF_MINUTES) {
    const justStarted = (line: Moment): boolean => Math.abs(minutesBetween(line, last)) < BRIEF_MINUTES;
    const awaitsPlane = signature.layer === 'cluster' && linesShowing(['plane'], sightings).some(justStarted);
    if (awaitsPlane || interruptsWork(fault, sightings)) return 'brief';
  }
  const cures = linesShowing(signature.curedBy, sightings);
  if (cures.some((line) => isAfter(line, last) && !outdates(line, last))) return 'pasted';
  const { cutAt, end = last } = last.file;
  return cutAt && (signature.needsError || end.order - last.order > QUIET_LINES) ? 'cut' : undefined;
}

function awaitsPivot({ signature, last }: Sighting<Fault>, sightings: readonly Sighting[]): boolean {
  if (!signature.awaitsPivot) return false;
  const ends = linesShowing(['image'], sightings);
  return linesShowing(['pivoting'], sightings).some(
    (line) => !(minutesBetween(line, last) > QUIET_MINUTES) && !ends.some((end) => isAfter(end, line)),
  );
}

/** Docker often stands beside the kubelet's runtime, for builds. */
function isOfSpareDocker({ signature, last }: Sighting<Fault>, sightings: readonly Sighting[]): boolean {
  return (
    signature.layer === 'runtime' &&
    /\bdocker(?:d\[|\.service)/.test(last.text) &&
    linesShowing(['no-docker'], sightings).length > 0
  );
}

function statusOf({ signature, spell, reason }: Sighting<Fault>, standing: readonly Sighting<Fault>[]): Root['status'] {
  const { lines = reason?.cause === 'image-transfer-breaks' ? 3 : 1, minutes, followedBy } = signature.failsFrom ?? {};
  const lasted = minutes === undefined || minutesBetween(spell.first, spell.last) >= minutes;
  const followed =
    !followedBy || standing.some((other) => other.signature.cause === followedBy && isAfter(other.last, spell.last));
  return !signature.warns && spell.count >= lines && lasted && followed ? 'fail' : 'warn';
}

/** Each layer has one failure at a time: the next shows once that one is mended. */
function explains(root: Root, { signature }: Sighting<Fault>, status: Root['status']): boolean {
  const { layer } = root.sighting.signature;
  if (root.doubt === 'pivot') return layer === signature.layer ? Boolean(signature.vague) : Boolean(signature.echoOf);
  if (root.doubt === 'brief') return layer === signature.layer && Boolean(signature.vague);
  if (root.status === 'warn') return status === 'warn' && layer === signature.layer && Boolean(signature.vague);
  return (layer === signature.layer && !signature.warns) || Boolean(signature.echoOf?.includes(layer));
}
