import { type SystemLookup, systemLookup } from '../../host/probes/system-lookup.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { place } from '../../model/evidence.ts';
import { type FactContext, factFamily } from '../fact.ts';
import { hostName } from '../system/host-name.ts';
import { NSSWITCH, parseHostsOrder } from '../system/nsswitch.ts';
import { HOSTS_FILE, type HostsEntry, hostsEntries } from './hosts-file.ts';
import { isAddress, isDnsName, isLoopback, plainName } from './names.ts';
import { addressesOf, askEach, isDenial, isFound, type ServerReply, serversToAsk } from './replies.ts';
import { failureFromReplies, riskFromReplies } from './reply-troubles.ts';
import { searchOrder } from './resolv-conf.ts';
import { type Resolver, resolver, serversInUse } from './resolver.ts';
import { type Route, routeOf } from './route.ts';
import { hiddenFromGlibc, setupTrouble } from './setup-troubles.ts';
import type { Trouble } from './trouble.ts';

export interface Lookup {
  name: string;
  /** None where it does not resolve, or in a tree, where only a name server could say. */
  addresses: string[];
  /** Completes "NAME ...", for a lookup without trouble. */
  outcome: string;
  evidence: (Evidence | undefined)[];
  trouble?: Trouble;
  /** The trouble that the files show by themselves, whatever the servers say. */
  setupTrouble?: Trouble;
}

/** Resolves a name as this host would. In a tree, it judges the files alone. */
export const lookupOf = factFamily(async (context, name): Promise<Lookup> => {
  const { host, get } = context;
  const blank = { name, addresses: [], outcome: '', evidence: [] };
  if (isAddress(name)) return { ...blank, addresses: [name], outcome: 'is an address, and needs no DNS' };
  if (!isDnsName(name)) return { ...blank, trouble: malformed(name) };

  const entries = host.digest(hostsEntries, name);
  const pinned = fromHostsFile(name, entries);
  // Before the rest is read, since a tree may lack it.
  const { sources } = parseHostsOrder(host.read(NSSWITCH).text ?? '');
  if (pinned && sources[0]?.name === 'files') return pinned;
  if (isLoopback(name)) return pinned ?? { ...blank, addresses: ['127.0.0.1'], outcome: 'is this host itself' };

  const setup = await get(resolver);
  const route = routeOf(setup, name);
  if (pinned && route.readsHosts && (route.hostsFirst || !host.live)) return pinned;
  const fromFiles = withIgnoredEntry(setupTrouble(setup, route, name), entries);
  if (host.live) {
    const lookup = await lookUpLive(context, { name, setup, route, fromFiles });
    if (lookup.trouble?.fatal && pinned && route.readsHosts) return pinned;
    return { ...lookup, trouble: lookup.trouble === fromFiles ? fromFiles : withIgnoredEntry(lookup.trouble, entries) };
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
    trouble: fromFiles,
    setupTrouble: fromFiles,
  };
});

interface Inquiry {
  name: string;
  setup: Resolver;
  route: Route;
  fromFiles?: Trouble;
}

async function lookUpLive(context: FactContext, inquiry: Inquiry): Promise<Lookup> {
  const { name, setup, route, fromFiles } = inquiry;
  const [system, replies] = await Promise.all([
    context.host.probe(systemLookup, { name, timeoutMs: context.settings.timeouts.dns }),
    askEach(context, serversToAsk(setup, route), searchOrder(name, setup.search, setup.conf.ndots)),
  ]);
  // Where glibc gave no verdict, or not the one that Go will reach, the servers' replies say what a lookup comes to.
  const hidden = hiddenFromGlibc(setup, route, name);
  const decisive = replies.find((reply) => reply.role !== 'spare' && (isFound(reply) || isDenial(reply)));
  const predicted = system.outcome === 'not-found' && !hidden ? [] : (decisive?.records ?? []);
  const addresses = system.outcome === 'found' ? system.addresses : predicted;
  const base = { name, addresses, setupTrouble: fromFiles, evidence: [decisive?.source] };
  if (addresses.length === 0) return { ...base, outcome: '', trouble: whyNot(inquiry, system, replies) };

  // A doubt that the files raised is settled by the answer, unless other programs do not get that answer.
  const goIsBlind = route.resolve && serversInUse(setup).length === 0;
  const remains =
    goIsBlind || (route.resolve && setup.resolved.stubOff && fromFiles?.evidence.includes(setup.resolved.stubOff));
  const trouble =
    hidden ??
    (remains && fromFiles ? { ...fromFiles, fatal: false } : undefined) ??
    riskFromReplies(setup, name, replies) ??
    (system.outcome === 'slow' ? slow(name, setup, context.settings.timeouts.dns) : undefined);
  return { ...base, outcome: `resolves to ${addresses.join(', ')}`, trouble };
}

function whyNot({ name, setup, fromFiles }: Inquiry, system: SystemLookup, replies: readonly ServerReply[]): Trouble {
  const inUse = replies.filter(({ role }) => role !== 'spare');
  // A mere doubt about the files is the cause only if some server knows the name, or none is there to ask.
  const stubIsDead = !setup.resolved.expected && inUse.every(({ address }) => address.startsWith('127.0.0.5'));
  const explains = fromFiles?.fatal || inUse.length === 0 || stubIsDead || replies.some(isFound);
  if (fromFiles && explains && (fromFiles.fatal || system.outcome !== 'unavailable' || replies.length > 0))
    return { ...fromFiles, fatal: true };
  if (inUse.length > 0) return failureFromReplies(setup, name, replies);
  if (system.outcome === 'unavailable') throw new CannotLook(`getent cannot be run to look up ${name}`);
  return {
    fatal: true,
    summary: `${name} does not resolve`,
    reason: `getent ahosts finds no address for ${name} through ${setup.localServer ?? 'the sources of nsswitch.conf'}.`,
    evidence: [setup.order.source, { path: setup.conf.path }],
    fix: `Add a record for ${name} to the name server that this host uses.`,
    transient: true,
  };
}

function fromHostsFile(name: string, entries: readonly HostsEntry[]): Lookup | undefined {
  const addresses = [...new Set(entries.flatMap(({ address }) => address ?? []))];
  if (addresses.length === 0) return undefined;
  const evidence = entries.filter(({ address }) => address).map(({ source }) => source);
  return { name, addresses, outcome: `resolves to ${addresses.join(', ')}, from ${HOSTS_FILE}`, evidence };
}

/** Someone who has put the name in the hosts file should hear why that does not help. */
function withIgnoredEntry(trouble: Trouble | undefined, [entry]: readonly HostsEntry[]): Trouble | undefined {
  if (!trouble?.fatal || !entry) return trouble;
  const why = entry.address ? `${NSSWITCH} does not get to that file` : 'it does not start with a valid IP address';
  const reason = `${trouble.reason} Line ${entry.source.line} of ${HOSTS_FILE} holds the name, but ${why}.`;
  const mend = entry.address ? '' : ` Or write ${place(entry.source)} as "ADDRESS NAME".`;
  return { ...trouble, reason, fix: trouble.fix + mend, evidence: [...trouble.evidence, entry.source] };
}

function malformed(name: string): Trouble {
  return {
    fatal: true,
    summary: `"${name}" is no host name`,
    reason: `"${name}" is neither an IP address nor a well-formed DNS name, so no resolver will look it up.`,
    evidence: [],
    fix: 'Correct the name where it is set.',
  };
}

function slow(name: string, { order }: Resolver, timeoutMs: number): Trouble {
  return {
    fatal: false,
    summary: 'lookups are slow',
    reason: `The name servers know ${name}, but getent ahosts did not finish within ${timeoutMs / 1000} s.`,
    evidence: [order.source],
    fix: `Look in ${NSSWITCH} for a source that hangs, and for a name server or firewall that drops AAAA queries.`,
  };
}
