import { type Fact, factFamily, optional } from '../../facts/fact.ts';
import { type LastRun, lastRunOf } from '../../facts/node/last-run.ts';
import { addressesLike } from '../../facts/system/addresses.ts';
import { CAUSES, type CauseId } from '../../model/causes/index.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fix, restart, run, systemctl } from '../../model/fix.ts';

export const ONLY_LOGGED = 'it is known only from the journal, and the next start may succeed';

/** What a daemon's journal says of why it does not work. */
export interface Complaint extends LastRun {
  /** Absent if it said nothing. */
  line?: Required<Pick<Evidence, 'path' | 'text'>>;
  /** Its words are a reason, and not just the last that it happened to say. */
  isReason: boolean;
  /** Where the words are known. */
  known?: { cause: CauseId; summary: string };
  /** A clause on what has changed since, so that another run may go otherwise. */
  mended?: string;
  fix?: Fix;
}

/** These say no more than that it ended. */
const UNEXPLAINED: readonly CauseId[] = ['kubelet-exits', 'runtime-exits'];
const NO_LOOPBACK = /127\.0\.0\.1:\d+: bind: cannot assign requested address/;

export const journalOf = (unit: string): string => `journalctl -u ${unit}`;

export const complaintOf = factFamily(async ({ get }, unit): Promise<Complaint> => {
  const last = await get(lastRunOf(unit));
  const { causes, fatal, error, lastLine } = last.journal;
  const named = causes.find(
    ({ cause, vague, effect, status, text }) =>
      !vague && cause in CAUSES && (text === fatal || (effect === 'kubelet' && status === 'fail')),
  );
  const known = named && !UNEXPLAINED.includes(named.cause) ? named : undefined;
  const reason = known && !fatal?.includes(known.text.slice(0, 20)) ? known.text : (fatal ?? named?.text);
  const text = reason ?? error ?? lastLine;
  const complaint: Complaint = {
    ...last,
    line: text === undefined ? undefined : { path: journalOf(unit), text },
    isReason: reason !== undefined,
    known,
    mended: last.changed && `${last.changed} has changed`,
    fix: known && { text: CAUSES[known.cause].fix },
  };
  return NO_LOOPBACK.test(text ?? '') ? { ...complaint, ...(await get(withoutLoopback(unit))) } : complaint;
});

function withoutLoopback(unit: string): Fact<Partial<Complaint>> {
  return async ({ get }) => {
    const addresses = await get(optional(addressesLike('127.0.0.1')));
    if (addresses?.includes('127.0.0.1')) return { mended: 'the loopback interface has come up' };
    const { summary, fix } = CAUSES['loopback-down'];
    const steps = [run('ip', 'link', 'set', 'lo', 'up'), run('ip', 'address', 'replace', '127.0.0.1/8', 'dev', 'lo')];
    return {
      known: { cause: 'loopback-down', summary },
      fix: { text: fix, steps: [...steps, systemctl('reset-failed', unit), restart(unit)] },
    };
  };
}
