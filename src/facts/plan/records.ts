import { Broken, NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { parseEndpoint } from '../cluster/endpoint.ts';
import { bypassesProxy } from '../cluster/no-proxy.ts';
import { hostsEntries } from '../dns/hosts-file.ts';
import { isAddress } from '../dns/names.ts';
import { type Asked, askEach, isDenial, isFound, type ServerReply, serversToAsk } from '../dns/replies.ts';
import { resolver } from '../dns/resolver.ts';
import { routeOf } from '../dns/route.ts';
import type { Fact } from '../fact.ts';
import { namedPlan } from './plan.ts';

export interface PlannedName {
  /** As an operator writes it: `*.apps.okd.example.com`. */
  name: string;
  replies: ServerReply[];
  /** What needs it. */
  purpose: string;
  /** The virtual addresses that it should have, if the plan gives them. */
  vips: string[];
  /** This machine's hosts file has it, which helps no other machine. */
  pinned?: Evidence;
}

/** No one has made a record for it, so only a wildcard answers. */
const UNLIKELY = 'kubelet-preflight-test';
const MOST_REVERSED = 6;

export interface SiteServers {
  servers: Asked[];
  /** The hosts to which agent-config.yaml gives each address. */
  users: ReadonlyMap<string, string[]>;
  /** Some host gets its servers from DHCP, and this machine's stand in for those. */
  standsIn: boolean;
}

/** Each is asked directly: a master has no hosts file, and may ask any of them. */
export const siteServers: Fact<SiteServers> = async ({ get }) => {
  const { domain, hosts = [], machines = 0 } = await get(namedPlan);
  const [users, planned] = [new Map<string, string[]>(), new Map<string, Asked>()];
  for (const { name, servers } of hosts) {
    for (const server of servers) {
      users.set(server.address, [...(users.get(server.address) ?? []), name]);
      if (!planned.has(server.address)) planned.set(server.address, { ...server, role: 'listed' });
    }
  }
  const standsIn = hosts.length < Math.max(machines, 1) || hosts.some(({ learnsServers }) => learnsServers);
  const setup = standsIn ? await get(resolver) : undefined;
  const own = setup ? serversToAsk(setup, { ...routeOf(setup, domain.value), dns: true }) : [];
  return { servers: [...planned.values(), ...own.filter(({ address }) => !users.has(address))], users, standsIn };
};

export const plannedNames: Fact<PlannedName[]> = async (context) => {
  const [{ domain, vips, needsInternalName }, { servers }] = await Promise.all([
    context.get(namedPlan),
    context.get(siteServers),
  ]);
  const wanted = [
    { label: 'api', vips: vips.api, purpose: 'The installer and oc reach the cluster by it' },
    {
      label: 'api-int',
      vips: vips.api,
      purpose: 'Masters fetch their config from it, and without it hang in the initramfs',
    },
    {
      label: '*.apps',
      vips: vips.ingress,
      purpose: 'The console and authentication operators never come up without it',
    },
  ].filter(({ label }) => label !== 'api-int' || needsInternalName);
  return Promise.all(
    wanted.map(async ({ label, ...rest }) => {
      const name = `${label}.${domain.value}`;
      const replies = await askEach(context, servers, [name.replace('*', UNLIKELY)]);
      return { ...rest, name, replies, pinned: context.host.digest(hostsEntries, name)[0]?.source };
    }),
  );
};

/** The mirrors' names on the servers of agent-config.yaml. plan-mirrors asks this machine's. */
export const mirrorNames: Fact<PlannedName[]> = async (context) => {
  const [{ mirrors, noProxy }, { servers, users }] = await Promise.all([
    context.get(namedPlan),
    context.get(siteServers),
  ]);
  const planned = servers.filter(({ address }) => users.has(address));
  const names = mirrors
    .flatMap(({ registry }) => parseEndpoint(registry) ?? [])
    // A short name depends on the search list, and a proxy looks names up itself.
    .filter(({ host }) => host.includes('.') && !isAddress(host))
    .filter(({ host, port }) => noProxy === undefined || bypassesProxy(noProxy, host, port))
    .map(({ host }) => host);
  return Promise.all(
    [...new Set(planned.length > 0 ? names : [])].map(async (name) => ({
      name,
      replies: await askEach(context, planned, [name]),
      purpose: 'The hosts pull the release from it',
      vips: [],
    })),
  );
};

export interface ReverseRecord {
  address: string;
  names: string[];
  replies: ServerReply[];
}

export const reverseRecords: Fact<ReverseRecord[]> = async (context) => {
  if ((await context.get(namedPlan)).provider !== 'user')
    throw new NotApplicable('this platform needs no reverse records for the API');
  const api = (await context.get(plannedNames)).filter(({ name }) => name.startsWith('api'));
  const found = api.flatMap(({ name, replies }) => replies.filter(isFound).map((reply) => ({ name, reply })));
  if (found.length === 0) throw new Broken('plan-dns', 'the API names do not resolve');
  const servers = (await context.get(siteServers)).servers.filter(({ address }) =>
    found.some(({ reply }) => reply.address === address),
  );
  const addresses = [...new Set(found.flatMap(({ reply }) => reply.records))].slice(0, MOST_REVERSED);
  return Promise.all(
    addresses.map(async (address) => ({
      address,
      names: [...new Set(found.filter(({ reply }) => reply.records.includes(address)).map(({ name }) => name))],
      replies: await askEach(context, servers, [reverseName(address)], true),
    })),
  );
};

export function reverseName(address: string): string {
  if (!address.includes(':')) return `${address.split('.').reverse().join('.')}.in-addr.arpa`;
  // The URL parser writes an IPv4 tail as two groups.
  const [head = [], tail = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.match(/\w+/g) ?? []);
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return `${[...groups.map((group) => group.padStart(4, '0')).join('')].reverse().join('.')}.ip6.arpa`;
}

export interface Wildcard {
  domain: string;
  /** The servers that answer for a name that nobody has made. */
  answering: ServerReply[];
}

/** Under the cluster's domain, and then under the one above it. */
export const wildcards: Fact<Wildcard[]> = async (context) => {
  const [{ domain }, { servers }] = await Promise.all([context.get(namedPlan), context.get(siteServers)]);
  const domains = [domain.value, domain.value.slice(domain.value.indexOf('.') + 1)];
  const replies = await Promise.all(domains.map((one) => askEach(context, servers, [`${UNLIKELY}.${one}`])));
  if (!replies[0]?.some((reply) => isFound(reply) || isDenial(reply)))
    throw new Broken('plan-dns', 'no name server answers');
  return domains.map((one, at) => ({ domain: one, answering: replies[at]?.filter(isFound) ?? [] }));
};
