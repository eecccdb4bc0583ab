import { type SystemLookup, systemLookup } from '../../host/probes/system-lookup.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { factFamily } from '../fact.ts';
import { hostName } from '../system/host-name.ts';
import { NSSWITCH, parseHostsOrder } from '../system/nsswitch.ts';
import { HOSTS_FILE, type HostsEntry, hostsEntries } from './hosts-file.ts';
import { isAddress, isDnsName, isLoopback, plainName } from './names.ts';
import { addressesOf, askEach, isDenial, isFound, type ServerReply, serversToAsk } from './replies.ts';
import { searchOrder } from './resolv-conf.ts';
import { type Resolver, resolver } from './resolver.ts';
import { glibcSeesNoServer, type Route, routeOf } from './route.ts';

export interface Lookup {
  name: string;
  /** None where it does not resolve, or in a tree, where only a name server could say. */
  addresses: string[];
  /** Completes "NAME ...", where nothing is wrong with the lookup. */
  outcome: string;
  evidence: (Evidence | undefined)[];
  /** Absent where the name never gets to the resolver. */
  inquiry?: Inquiry;
}

export interface Inquiry {
  setup: Resolver;
  route: Route;
  /** Lines of the hosts file that hold the name. */
  entries: readonly HostsEntry[];
  /** On a live host. */
  answers?: { system: SystemLookup; replies: readonly ServerReply[]; timeoutMs: number };
}

/** Resolves a name as this host would. In a tree, it reads the files alone. */
export const lookupOf = factFamily(async ({ get }, name): Promise<Lookup> => {
  const lookup = await get(attemptedLookupOf(name));
  const answers = lookup.inquiry?.answers;
  if (lookup.addresses.length === 0 && answers?.system.outcome === 'unavailable' && answers.replies.length === 0)
    throw noGetent(name);
  return lookup;
});

export function noGetent(name: string): CannotLook {
  return new CannotLook(`getent cannot be run to look up ${name}`);
}

/** Also where nothing could be asked, since the files may yet show that the lookup fails. */
export const attemptedLookupOf = factFamily(async (context, name): Promise<Lookup> => {
  const { host, get } = context;
  const blank = { name, addresses: [], outcome: '', evidence: [] };
  if (isAddress(name)) return { ...blank, addresses: [name], outcome: 'is an address, and needs no DNS' };
  if (!isDnsName(name)) return blank;

  const entries = host.digest(hostsEntries, name);
  const pinned = fromHostsFile(name, entries);
  // Before the rest is read, since a tree may lack it.
  const { sources } = parseHostsOrder(host.read(NSSWITCH).text ?? '');
  if (pinned && sources[0]?.name === 'files') return pinned;
  if (isLoopback(name)) return pinned ?? { ...blank, addresses: ['127.0.0.1'], outcome: 'is this host itself' };

  const setup = await get(resolver);
  const route = routeOf(setup, name);
  if (pinned && route.readsHosts && (route.hostsFirst || !host.live)) return pinned;
  const inquiry = { setup, route, entries };
  if (host.live) {
    const timeoutMs = context.settings.timeouts.dns;
    const [system, replies] = await Promise.all([
      host.probe(systemLookup, { name, timeoutMs }),
      askEach(context, serversToAsk(setup, route), searchOrder(name, setup.search, setup.conf.ndots)),
    ]);
    // Where glibc gave no verdict, or not the one that Go will reach, the servers' replies say what a lookup comes to.
    const decisive = replies.find((reply) => reply.role !== 'spare' && (isFound(reply) || isDenial(reply)));
    const predicted =
      system.outcome === 'not-found' && !glibcSeesNoServer(setup, route) ? [] : (decisive?.records ?? []);
    const addresses = system.outcome === 'found' ? system.addresses : predicted;
    if (addresses.length === 0 && pinned && route.readsHosts) return pinned;
    const outcome = addresses.length > 0 ? `resolves to ${addresses.join(', ')}` : '';
    return {
      name,
      addresses,
      outcome,
      evidence: [decisive?.source],
      inquiry: { ...inquiry, answers: { system, replies, timeoutMs } },
    };
  }
  const answersOwnName = route.resolve || sources.some((source) => source.name === 'myhostname');
  if (answersOwnName && plainName(name) === (await get(hostName))?.toLowerCase())
    return { ...blank, outcome: "is this host's own name" };
  const servers = serversToAsk(setup, route).filter(({ role }) => role !== 'spare');
  const asked = addressesOf(servers) || (setup.localServer ?? 'systemd-resolved');
  return {
    ...blank,
    outcome: `will be asked of ${asked} (files alone cannot show the answer)`,
    evidence: servers.map(({ source }) => source),
    inquiry,
  };
});

function fromHostsFile(name: string, entries: readonly HostsEntry[]): Lookup | undefined {
  const addresses = [...new Set(entries.flatMap(({ address }) => address ?? []))];
  if (addresses.length === 0) return undefined;
  const evidence = entries.filter(({ address }) => address).map(({ source }) => source);
  return { name, addresses, outcome: `resolves to ${addresses.join(', ')}, from ${HOSTS_FILE}`, evidence };
}
