import { isAfter, type Moment, minutesBetween } from './moment.ts';
import { type Fault, LAYERS, type Milestone, type Sign } from './signature.ts';
import { SIGNATURES } from './signatures/index.ts';
import type { Sighting } from './tally.ts';

export interface Cause {
  sighting: Sighting<Fault>;
  status: 'fail' | 'warn';
  /** The other faults that follow from it. */
  echoes: Sighting<Fault>[];
  duringPivot: boolean;
}

export interface Reading {
  causes: Cause[];
  /** Faults that the log shows to be over. */
  recovered: Sighting<Fault>[];
}

/** Longer than any back-off of the kubelet's, and than a pivot stays silent. */
const QUIET_MINUTES = 15;
/** An excerpt also jumps in time, where its author left lines out. */
const QUIET_LINES = 20;

/** Sorts the faults of one host into root causes, their echoes, and what is over. */
export function readCauses(sightings: readonly Sighting[]): Reading {
  const faults = sightings
    .filter((one): one is Sighting<Fault> => one.signature.kind === 'fault')
    .sort((a, b) => rankOf(a) - rankOf(b));
  const open = faults.filter((fault) => !isOver(fault, sightings));
  const standing = open.filter((fault) => !open.some((other) => supersedes(other, fault)));
  const causes: Cause[] = [];
  for (const sighting of standing) {
    const duringPivot = awaitsPivot(sighting, sightings);
    const status = duringPivot || isOfSpareDocker(sighting, sightings) ? 'warn' : statusOf(sighting);
    const root = causes.findLast((cause) => explains(cause, sighting, status));
    if (root) root.echoes.push(sighting);
    else causes.push({ sighting, status, echoes: [], duringPivot });
  }
  return { causes, recovered: faults.filter((fault) => !standing.includes(fault)) };
}

/** By layer. Within one, what says why comes before what does not, and then the table decides. */
function rankOf({ signature }: Sighting<Fault>): number {
  const tier = LAYERS.indexOf(signature.layer) * 2 + Number(signature.vague ?? false);
  return tier * SIGNATURES.length + SIGNATURES.indexOf(signature);
}

function linesShowing(signs: readonly Sign[], sightings: readonly Sighting[]): Moment[] {
  return sightings
    .filter((one): one is Sighting<Milestone> => one.signature.kind === 'milestone')
    .filter(({ signature }) => signature.shows.some((sign) => signs.includes(sign)))
    .map(({ last }) => last);
}

function isOver({ signature, last }: Sighting<Fault>, sightings: readonly Sighting[]): boolean {
  if (linesShowing(signature.curedBy, sightings).some((line) => isAfter(line, last))) return true;
  const goesOnQuietly = ({ signature: { kind }, last: line }: Sighting): boolean =>
    (kind === 'milestone' || kind === 'harmless') &&
    /\.go:\d|level=|bootkube/.test(line.text) &&
    (line.path !== last.path || line.line - last.line >= QUIET_LINES) &&
    minutesBetween(last, line) > QUIET_MINUTES;
  return Boolean(signature.recurs) && sightings.some(goesOnQuietly);
}

/** A daemon that has since been started again, and now stops at something else, is past its earlier fault. */
function supersedes(later: Sighting<Fault>, earlier: Sighting<Fault>): boolean {
  const { layer, vague, warns } = later.signature;
  if (layer !== earlier.signature.layer || vague || warns || !isAfter(later.first, earlier.last)) return false;
  return later.first.path === earlier.last.path
    ? later.first.run > earlier.last.run
    : minutesBetween(earlier.last, later.first) > 1;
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

function statusOf({ signature: { warns, failsFrom }, count, first, last, reason }: Sighting<Fault>): Cause['status'] {
  const { lines = reason?.cause === 'image-transfer-breaks' ? 3 : 1, minutes } = failsFrom ?? {};
  const lasted = minutes === undefined || minutesBetween(first, last) >= minutes;
  return !warns && count >= lines && lasted ? 'fail' : 'warn';
}

/** Each layer has one failure at a time: the next shows once that one is mended. */
function explains(cause: Cause, { signature }: Sighting<Fault>, status: Cause['status']): boolean {
  const { layer } = cause.sighting.signature;
  if (cause.duringPivot) return layer === signature.layer ? Boolean(signature.vague) : Boolean(signature.echoOf);
  if (cause.status === 'warn') return status === 'warn' && layer === signature.layer && Boolean(signature.vague);
  return (layer === signature.layer && !signature.warns) || Boolean(signature.echoOf?.includes(layer));
}
