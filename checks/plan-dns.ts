import { defineCheck, type Outcome } from '../src/facts/check.ts';
import {
  addressesOf,
  answersDiffer,
  isDenial,
  isFound,
  isMute,
  repliesText,
  type ServerReply,
} from '../src/facts/dns/replies.ts';
import { RESOLV_CONF } from '../src/facts/dns/resolver.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import type { PlannedHost } from '../src/facts/plan/agent-config.ts';
import { type Plan, plan } from '../src/facts/plan/plan.ts';
import {
  mirrorNames,
  type PlannedName,
  plannedNames,
  type SiteServers,
  siteServers,
} from '../src/facts/plan/records.ts';
import { pass, unknown } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { clipped, listed } from '../src/model/text.ts';

const CAVEAT = "this proves nothing about the masters' own resolver, unless it runs on a master's live ISO";

const needs = { plan, site: optional(siteServers), names: attempt(plannedNames), mirrors: optional(mirrorNames) };

export default defineCheck({
  id: 'plan-dns',
  title: "every name server knows the planned cluster's api, api-int and *.apps",
  scope: 'plan',
  needs,
  judge({ plan, site, names: { value: names, gap }, mirrors = [] }) {
    // A plan that gives nothing to ask about must not pass for that.
    if (!site || !names) return unknown(`no name was tried: ${gap?.message}`);
    const { users } = site;
    const without = (plan.hosts ?? []).filter(({ servers, learnsServers }) => servers.length === 0 && !learnsServers);
    const lacking = without.length > 0 ? [hostsWithoutServer(without)] : [];
    // The hosts' own servers may lie on a network that only they are on.
    const isUntried = ({ address }: ServerReply): boolean =>
      users.has(address) && names.every(({ replies }) => replies.some((one) => one.address === address && isMute(one)));
    const tried = (one: PlannedName): PlannedName => ({
      ...one,
      replies: one.replies.filter((reply) => !isUntried(reply)),
    });
    const untried = (names[0]?.replies ?? []).filter(isUntried).map((reply) =>
      unknown(`${reply.address}, a name server of ${usersOf([reply], site)}, could not be tried`, {
        message: `From this machine, ${repliesText([reply])}.`,
        evidence: [reply.source],
        fix: "Run this again from the hosts' own network, as from a live ISO.",
      }),
    );
    const hasReplies = names.map(tried).some(({ replies }) => replies.length > 0);
    if (!hasReplies && lacking.length + untried.length > 0) return [...lacking, ...untried];
    return [...lacking, ...untried, ...judgeNames(plan, names.map(tried), mirrors.map(tried), site)];
  },
});

function usersOf(replies: readonly ServerReply[], { users }: SiteServers): string {
  return clipped(listed([...new Set(replies.flatMap(({ address }) => users.get(address) ?? []))]), 200);
}

function hostsWithoutServer(hosts: readonly PlannedHost[]): Problem {
  const who = clipped(listed(hosts.map(({ name }) => name)), 200);
  return {
    cause: 'no-name-server',
    stops: 'cluster',
    summary: `${who} will have no name server`,
    message: `${hosts[0]?.source.path} gives ${who} a static address and no name server, so neither the registry nor the API will resolve there.`,
    evidence: hosts.map(({ source }) => source),
    fix: "List the name servers' addresses under dns-resolver.config.server in each host's networkConfig.",
    transient: false,
  };
}

function judgeNames(plan: Plan, names: PlannedName[], mirrors: PlannedName[], site: SiteServers): Outcome[] {
  const replies = names[0]?.replies ?? [];
  if (names.every((one) => one.replies.every(isMute))) {
    return [
      {
        cause: replies.length === 0 ? 'no-name-server' : 'name-server-silent',
        stops: 'cluster',
        summary: replies.length === 0 ? 'no name server is configured' : 'no name server is reachable',
        message: `${listed(names.map(({ name }) => name))} cannot be looked up from this machine: ${repliesText(replies) || `${RESOLV_CONF} names no server`}.`,
        evidence: replies.length === 0 ? [{ path: RESOLV_CONF }] : replies.map(({ source }) => source),
        fix: 'Give this machine the name servers that the masters will use, and make sure that they run. On a live ISO, set them in DHCP or with the kernel argument nameserver=ADDRESS.',
      },
    ];
  }
  const good = names.filter((one) => one.replies.some(isFound) && !one.replies.some(isDenial));
  const seen = good.map(({ name, replies }) => `${name} resolves to ${replies.find(isFound)?.records.join(', ')}`);
  const own = plan.needsInternalName ? [] : ['the nodes will serve api-int themselves'];
  const evidence = [plan.domain?.source, ...replies.map(({ source }) => source)];
  const problems = [
    ...names.flatMap((one) => judgeName(one, site) ?? []),
    ...mirrors
      .filter((one) => one.replies.some(isDenial))
      .flatMap((one) => judgeName(one, site) ?? [])
      .map((problem): Problem => ({ ...problem, cause: 'registry-name-unknown' })),
    ...idleServers(names, site),
  ];
  const scope = site.standsIn ? CAVEAT : "the name servers of agent-config.yaml were asked, and not this machine's";
  // The text report shows a pass only where nothing is worse.
  const noted = problems.map((one, at) => (at === 0 ? { ...one, message: `${one.message} Note that ${scope}.` } : one));
  return [...noted, pass([...seen, ...own, scope].join('; '), { evidence })];
}

function judgeName({ name, replies, purpose, vips, pinned }: PlannedName, site: SiteServers): Problem | undefined {
  const [knowing, denying] = [replies.filter(isFound), replies.filter(isDenial)];
  const seen = { observed: repliesText(replies), evidence: [...replies.map(({ source }) => source), pinned] };
  if (knowing.length === 0 || denying.length > 0) {
    const lacking = addressesOf(denying.length > 0 ? denying : replies);
    const users = usersOf(denying.length > 0 ? denying : replies, site);
    const address = vips[0] ?? knowing[0]?.records[0] ?? 'ADDRESS';
    const record = name.startsWith('*') ? `address=/${name.slice(2)}/${address}` : `host-record=${name},${address}`;
    const local = pinned ? ` The entry in ${pinned.path} helps this machine only.` : '';
    return {
      cause: name.startsWith('*') ? 'apps-name-unknown' : 'api-name-unknown',
      ...seen,
      stops: 'cluster',
      summary: knowing.length > 0 ? `name servers disagree about ${name}` : `${name} does not resolve`,
      message: `${name} gets no address from ${lacking}${users && `, which ${users} will ask`}. ${purpose}.${local}`,
      fix: {
        text: `Add a record for ${name} on ${lacking} (in dnsmasq: ${record}).`,
        alternatives: ['Give the masters only name servers that have it.'],
      },
    };
  }
  if (answersDiffer(replies)) {
    return {
      cause: 'dns-record-wrong',
      ...seen,
      summary: `name servers give different addresses for ${name}`,
      message: `Which address a machine gets for ${name} depends on the server that it asks.`,
      fix: 'Unless all of these addresses are right, correct the record that is out of date.',
    };
  }
  if (vips.length === 0 || knowing[0]?.records.some((record) => vips.includes(record))) return undefined;
  return {
    cause: 'dns-record-wrong',
    ...seen,
    summary: `${name} does not point at its virtual address`,
    message: `The cluster will serve ${name} at ${listed(vips)}, and DNS gives another address.`,
    expected: listed(vips),
    fix: `Unless something there forwards to the cluster, point the record at ${listed(vips)}.`,
  };
}

/** The servers that give no answer for names that others know. */
function idleServers(names: readonly PlannedName[], site: SiteServers): Problem[] {
  const idle = names
    .filter(({ replies }) => replies.some(isFound))
    .flatMap(({ replies }) => replies.filter((reply) => !isFound(reply) && !isDenial(reply)));
  return [...new Map(idle.map((reply) => [reply.address, reply])).values()].map((reply) => ({
    cause: 'name-server-silent',
    summary: 'a name server gives no answer',
    message: `${repliesText([reply])}, so ${site.users.has(reply.address) ? `a host that has only this server (of ${usersOf([reply], site)})` : 'a master that has only this server'} cannot find the cluster.`,
    evidence: [reply.source],
    fix: {
      text: `Make ${reply.address} answer for the cluster's names.`,
      alternatives: ["Leave it out of the masters' name servers."],
    },
  }));
}
