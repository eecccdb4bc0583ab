import { isAfter, type Moment, minutesBetween, outdates } from './moment.ts';
import type { Fault } from './signature.ts';
import { SIGNATURES } from './signatures/index.ts';
import type { Sighting } from './tally.ts';

/** An error from longer before an exit is not its reason. */
const LAST_WORDS_MINUTES = 5;
const MOST_QUOTED = 3;
/** An error that keeps coming is not over because a pod started since its last line. */
const LASTING = { lines: 10, minutes: 5 };

/** The lines with no signature that the failed program wrote since it last worked, the most telling first. */
export function lastWords(fault: Sighting<Fault>, sightings: readonly Sighting[], cures: readonly Moment[]): Moment[] {
  const { quotes, needsError } = fault.signature;
  if (!quotes) return [];
  const since = cures.filter((cure) => isAfter(fault.last, cure));
  return sightings
    .filter(({ signature: { kind } }) => kind === 'error' || (kind === 'output' && !needsError))
    .filter(({ subject }) => !subject || quotes.test(subject))
    .filter(({ last }) => !(Math.abs(minutesBetween(last, fault.last)) > LAST_WORDS_MINUTES))
    .filter(({ last }) => !since.some((cure) => isAfter(cure, last)))
    .sort(mostTellingFirst)
    .slice(0, MOST_QUOTED)
    .map(({ last }) => last);
}

/** The last line of each kind of error that no signature knows and no later sign of health makes moot. */
export function unexplainedErrors(sightings: readonly Sighting[]): Moment[] {
  const health = sightings.filter(({ signature }) => signature.kind === 'milestone' && signature.summary);
  const stands = ({ count, first, last }: Sighting): boolean =>
    !health.some((good) => outdates(good.last, last)) ||
    (count >= LASTING.lines &&
      minutesBetween(first, last) >= LASTING.minutes &&
      minutesBetween(last, last.file.end ?? last) < 1);
  const ofKind = (kind: string): Sighting[] => sightings.filter((one) => one.signature.kind === kind && stands(one));
  return [...ofKind('error').sort(mostTellingFirst), ...ofKind('echo')].slice(0, MOST_QUOTED).map(({ last }) => last);
}

/** The table lists a panic before an error, and an error before other output. */
function mostTellingFirst(a: Sighting, b: Sighting): number {
  return SIGNATURES.indexOf(a.signature) - SIGNATURES.indexOf(b.signature) || (isAfter(a.last, b.last) ? -1 : 1);
}
