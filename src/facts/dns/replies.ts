import { nameServerReply, type Outcome, type Reply } from '../../host/probes/name-server.ts';
import { listed } from '../../model/text.ts';
import type { FactContext } from '../fact.ts';
import { MOST_SERVERS, type NameServer } from './resolv-conf.ts';
import { isStub, type Resolver } from './resolver.ts';
import type { Route } from './route.ts';

export interface Asked extends NameServer {
  /** `spare` is listed and never asked: past the third line, or bypassed. `upstream` is asked by systemd-resolved. */
  role: 'listed' | 'upstream' | 'spare';
}

export type ServerReply = Asked & Reply;

const MOST_ASKED = 8;

/** Every name server that a lookup may get to, in its order, and then those that it never does. */
export function serversToAsk({ conf, resolved }: Resolver, route: Route): Asked[] {
  const throughResolved = route.resolve || conf.servers.some(isStub);
  const upstream = throughResolved ? (resolved.upstream?.servers ?? []) : [];
  const own = conf.servers.filter((server) => !isStub(server) || upstream.length === 0);
  const inUse = route.dns ? own.slice(0, MOST_SERVERS) : [];
  const all = [
    ...upstream.map((server): Asked => ({ ...server, role: 'upstream' })),
    ...inUse.map((server): Asked => ({ ...server, role: 'listed' })),
    ...own.slice(0, MOST_ASKED).map((server): Asked => ({ ...server, role: 'spare' })),
  ];
  // Node cannot ask a link-local address, which needs its interface.
  return all
    .slice(0, 4 * MOST_ASKED)
    .filter(({ address }, at) => !address.includes('%') && all.findIndex((one) => one.address === address) === at)
    .slice(0, MOST_ASKED);
}

export function askEach(
  { host, settings }: FactContext,
  servers: readonly Asked[],
  names: readonly string[],
  reverse?: boolean,
): Promise<ServerReply[]> {
  const question = { names, reverse, timeoutMs: settings.timeouts.dns };
  return Promise.all(
    servers.map(async (one) => ({
      ...one,
      ...(await host.probe(nameServerReply, { server: one.address, ...question })),
    })),
  );
}

export const isFound = ({ outcome }: Reply): boolean => outcome === 'found';

/** A resolver takes this as the last word. After any other failure it tries its next server. */
export const isDenial = ({ outcome }: Reply): boolean => outcome === 'no-such-name' || outcome === 'no-address';

export const isMute = ({ outcome }: Reply): boolean => outcome === 'silent' || outcome === 'unreachable';

const SAYS: Readonly<Record<Outcome, string>> = {
  found: 'answers',
  'no-such-name': 'says no such name (NXDOMAIN)',
  'no-address': 'knows the name, but no address for it',
  silent: 'does not answer',
  unreachable: 'is unreachable',
  refused: 'refuses the query (REFUSED)',
  'server-failure': 'fails (SERVFAIL)',
};

/** "192.0.2.53 answers 192.0.2.5; 192.0.2.54 does not answer" */
export function repliesText(replies: readonly ServerReply[]): string {
  return replies
    .map(({ address, outcome, records }) => `${address} ${SAYS[outcome]} ${records.join(', ')}`.trim())
    .join('; ');
}

export function addressesOf(servers: readonly NameServer[]): string {
  return listed(servers.map(({ address }) => address));
}

/** Round robin gives each server's answer in part, so only answers with nothing in common differ. */
export function answersDiffer(replies: readonly Reply[]): boolean {
  const [first, ...rest] = replies.filter(isFound);
  return rest.some(({ records }) => !records.some((record) => first?.records.includes(record)));
}
