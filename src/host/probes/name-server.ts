import { codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';
import { afterListening } from '../patience.ts';

export interface Question {
  /** An address, with a port if that is not 53. */
  server: string;
  /** Tried in turn, as a search list is, until one exists. */
  names: readonly string[];
  reverse?: boolean;
  timeoutMs: number;
}

export type Outcome = 'found' | 'no-such-name' | 'no-address' | 'silent' | 'unreachable' | 'refused' | 'server-failure';

export interface Reply {
  outcome: Outcome;
  /** Addresses, or for `reverse` names. */
  records: string[];
  /** The one of `names` that was found. */
  foundAs?: string;
}

const OUTCOMES: Readonly<Record<string, Outcome>> = {
  ENOTFOUND: 'no-such-name',
  EBADNAME: 'no-such-name',
  ENODATA: 'no-address',
  ETIMEOUT: 'silent',
  ECANCELLED: 'silent',
  ECONNREFUSED: 'unreachable',
  EREFUSED: 'refused',
};

/** Asks one name server directly, past nsswitch and the hosts file. */
export const nameServerReply: Probe<Question, Reply> = {
  id: 'name-server',
  async run({ server, names, reverse, timeoutMs }, signal) {
    const { Resolver } = await import('node:dns/promises');
    // Several tries fit in the time, so that one lost packet is not silence.
    const resolver = new Resolver({ timeout: Math.ceil(timeoutMs / 3), tries: 10 });
    resolver.setServers([server]);
    let over = signal.aborted;
    const cancel = (): void => {
      over = true;
      resolver.cancel();
    };
    const done = afterListening(timeoutMs, signal, cancel);
    let reply: Reply | undefined;
    for (const name of names) {
      if (over) break;
      const queries = reverse ? [resolver.resolvePtr(name)] : [resolver.resolve4(name), resolver.resolve6(name)];
      const next = replyOf(name, await Promise.allSettled(queries));
      if (!reply || next.outcome === 'found') reply = next;
      if (['found', 'silent', 'unreachable'].includes(next.outcome)) break;
    }
    done();
    return reply ?? { outcome: 'silent', records: [] };
  },
};

function replyOf(name: string, results: readonly PromiseSettledResult<string[]>[]): Reply {
  const records = results.flatMap((result) => (result.status === 'fulfilled' ? result.value.toSorted() : []));
  if (records.length > 0) return { outcome: 'found', records, foundAs: name };
  const [first] = results;
  const code = first?.status === 'rejected' ? codeOf(first.reason) : 'ENODATA';
  return { outcome: OUTCOMES[code ?? ''] ?? 'server-failure', records };
}
