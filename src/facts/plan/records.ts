import { Broken, NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { hostsEntries } from '../dns/hosts-file.ts';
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

/** Every name server that this machine lists, asked directly: a master has no hosts file, and may ask any of them. */
const siteServers: Fact<Asked[]> = async ({ get }) => {
  const [setup, { domain }] = await Promise.all([get(resolver), get(namedPlan)]);
  return serversToAsk(setup, { ...routeOf(setup, domain.value), dns: true });
};

export const plannedNames: Fact<PlannedName[]> = async (context) => {
  const [{ domain, vips, needsInternalName }, servers] = await Promise.all([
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
  const servers = (await context.get(siteServers)).filter(({ address }) =>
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
  const [{ domain }, servers] = await Promise.all([context.get(namedPlan), context.get(siteServers)]);
  const domains = [domain.value, domain.value.slice(domain.value.indexOf('.') + 1)];
  const replies = await Promise.all(domains.map((one) => askEach(context, servers, [`${UNLIKELY}.${one}`])));
  if (!replies[0]?.some((reply) => isFound(reply) || isDenial(reply)))
    throw new Broken('plan-dns', 'no name server answers');
  return domains.map((one, at) => ({ domain: one, answering: replies[at]?.filter(isFound) ?? [] }));
};
