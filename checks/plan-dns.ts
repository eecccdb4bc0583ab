import { defineCheck } from '../src/facts/check.ts';
import { addressesOf, answersDiffer, isDenial, isFound, isMute, repliesText } from '../src/facts/dns/replies.ts';
import { RESOLV_CONF } from '../src/facts/dns/resolver.ts';
import { namedPlan } from '../src/facts/plan/plan.ts';
import { type PlannedName, plannedNames } from '../src/facts/plan/records.ts';
import { pass } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

const CAVEAT = "this proves nothing about the masters' own resolver, unless it runs on a master's live ISO";

export default defineCheck({
  id: 'plan-dns',
  title: "every name server knows the planned cluster's api, api-int and *.apps",
  scope: 'plan',
  needs: { plan: namedPlan, names: plannedNames },
  judge({ plan, names }) {
    const replies = names[0]?.replies ?? [];
    if (names.every((one) => one.replies.every(isMute))) {
      return {
        cause: replies.length === 0 ? 'no-name-server' : 'name-server-silent',
        stops: 'cluster',
        summary: replies.length === 0 ? 'no name server is configured' : 'no name server is reachable',
        message: `${listed(names.map(({ name }) => name))} cannot be looked up from this machine: ${repliesText(replies) || `${RESOLV_CONF} names no server`}.`,
        evidence: replies.length === 0 ? [{ path: RESOLV_CONF }] : replies.map(({ source }) => source),
        fix: 'Give this machine the name servers that the masters will use, and make sure that they run. On a live ISO, set them in DHCP or with the kernel argument nameserver=ADDRESS.',
      };
    }
    const good = names.filter((one) => one.replies.some(isFound) && !one.replies.some(isDenial));
    const seen = good.map(({ name, replies }) => `${name} resolves to ${replies.find(isFound)?.records.join(', ')}`);
    const own = plan.needsInternalName ? [] : ['the nodes will serve api-int themselves'];
    const evidence = [plan.domain.source, ...replies.map(({ source }) => source)];
    const problems = [...names.flatMap((one) => judgeName(one) ?? []), ...idleServers(names)];
    // The text report shows a pass only where nothing is worse.
    const noted = problems.map((one, at) =>
      at === 0 ? { ...one, message: `${one.message} Note that ${CAVEAT}.` } : one,
    );
    return [...noted, pass([...seen, ...own, CAVEAT].join('; '), { evidence })];
  },
});

function judgeName({ name, replies, purpose, vips, pinned }: PlannedName): Problem | undefined {
  const [knowing, denying] = [replies.filter(isFound), replies.filter(isDenial)];
  const seen = { observed: repliesText(replies), evidence: [...replies.map(({ source }) => source), pinned] };
  if (knowing.length === 0 || denying.length > 0) {
    const lacking = addressesOf(denying.length > 0 ? denying : replies);
    const address = vips[0] ?? knowing[0]?.records[0] ?? 'ADDRESS';
    const record = name.startsWith('*') ? `address=/${name.slice(2)}/${address}` : `host-record=${name},${address}`;
    const local = pinned ? ` The entry in ${pinned.path} helps this machine only.` : '';
    return {
      cause: name.startsWith('*') ? 'apps-name-unknown' : 'api-name-unknown',
      ...seen,
      stops: 'cluster',
      summary: knowing.length > 0 ? `name servers disagree about ${name}` : `${name} does not resolve`,
      message: `${name} gets no address from ${lacking}. ${purpose}.${local}`,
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
function idleServers(names: readonly PlannedName[]): Problem[] {
  const idle = names
    .filter(({ replies }) => replies.some(isFound))
    .flatMap(({ replies }) => replies.filter((reply) => !isFound(reply) && !isDenial(reply)));
  return [...new Map(idle.map((reply) => [reply.address, reply])).values()].map((reply) => ({
    cause: 'name-server-silent',
    summary: 'a name server gives no answer',
    message: `${repliesText([reply])}, so a master that has only this server cannot find the cluster.`,
    evidence: [reply.source],
    fix: {
      text: `Make ${reply.address} answer for the cluster's names.`,
      alternatives: ["Leave it out of the masters' name servers."],
    },
  }));
}
