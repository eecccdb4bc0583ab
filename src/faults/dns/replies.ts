import { plainName } from '../../facts/dns/names.ts';
import {
  addressesOf,
  answersDiffer,
  isDenial,
  isFound,
  isMute,
  repliesText,
  type ServerReply,
} from '../../facts/dns/replies.ts';
import type { Resolver } from '../../facts/dns/resolver.ts';
import { commentOut, type Fix, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { whereServersAreSet } from './wording.ts';

function shownBy(replies: readonly ServerReply[]): Pick<Problem, 'evidence' | 'observed'> {
  return { evidence: replies.map(({ source }) => source), observed: repliesText(replies) };
}

/** Why a name does not resolve, from what each server says. */
export function failureFromReplies(setup: Resolver, name: string, replies: readonly ServerReply[]): Problem {
  return { ...causeOfFailure(setup, name, replies), ...shownBy(replies), stops: 'cluster', transient: true };
}

function causeOfFailure(setup: Resolver, name: string, replies: readonly ServerReply[]): Problem {
  const inUse = replies.filter(({ role }) => role !== 'spare');
  const [knowing, denying] = [replies.filter(isFound), inUse.filter(isDenial)];
  const elsewhere = `The name servers are set ${whereServersAreSet(setup)}.`;
  if (knowing.length > 0 && !inUse.some(isFound)) {
    return {
      cause: 'name-servers-disagree',
      summary: `only a name server that is never asked knows ${name}`,
      message: `${name} is known to ${addressesOf(knowing)}, but resolvers use only the first three nameserver lines.`,
      fix: dropServers(setup, name, inUse),
    };
  }
  if (knowing.length > 0 && denying.length > 0) {
    return {
      cause: 'name-servers-disagree',
      summary: `name servers disagree about ${name}`,
      message: `${name} is known to ${addressesOf(knowing)}, but denied by ${addressesOf(denying)}, and a resolver takes the first denial as final.`,
      fix: dropServers(setup, name, denying),
    };
  }
  if (knowing.length > 0) return lostOnTheWay(name, knowing);
  if (denying.length > 0) {
    const bare = denying.every(({ outcome }) => outcome === 'no-address');
    const mute = inUse.filter(isMute);
    const other = mute.length > 0 ? ` No answer comes from ${addressesOf(mute)}, which may know it.` : '';
    return {
      cause: 'api-name-unknown',
      summary: bare ? `${name} has no address record` : `no such name: ${name}`,
      message: `${name} has no A or AAAA record on ${addressesOf(denying)}.${other}`,
      fix: `Add a record for ${name} on ${addressesOf(denying)} (in dnsmasq: host-record=${name},ADDRESS), or use a name server that has it. ${elsewhere}`,
    };
  }
  if (inUse.every(isMute)) {
    return {
      cause: 'name-server-silent',
      summary: 'no name server is reachable',
      message: `No name server can be reached: ${repliesText(inUse)}.`,
      fix: `Start the name server at ${addressesOf(inUse)}, and open the route and UDP port 53 to it, or use another. ${elsewhere}`,
    };
  }
  return {
    cause: 'name-server-silent',
    summary: `name servers refuse or fail the query for ${name}`,
    message: `No name server gives an answer for ${name}: ${repliesText(inUse)}.`,
    fix: `On ${addressesOf(inUse.filter((reply) => !isMute(reply)))}, add the record or repair its zone or forwarder, and allow queries from this host. ${elsewhere}`,
  };
}

/** The servers know the name, and the host's own lookup does not find it. */
function lostOnTheWay(name: string, knowing: readonly ServerReply[]): Problem {
  const records = knowing.flatMap((reply) => reply.records);
  const families = new Set(records.map((record) => (record.includes(':') ? 'IPv6' : 'IPv4')));
  if (knowing.some(({ role }) => role === 'upstream')) {
    return {
      cause: 'lookup-loses-answer',
      summary: `systemd-resolved does not pass on ${name}`,
      message: `${name} is known to ${addressesOf(knowing)}, but the lookup through systemd-resolved fails: it is stopped, has cached a denial, routes the name elsewhere or rejects it under DNSSEC.`,
      fix: {
        text: `Restart systemd-resolved. If that does not help, resolvectl query ${name} gives its reason.`,
        steps: [restart('systemd-resolved')],
      },
    };
  }
  const [family] = families;
  const hint = families.size === 1 ? `It has only ${family} addresses, so this host needs one too. ` : '';
  return {
    cause: 'lookup-loses-answer',
    summary: `this host's own lookup loses ${name}`,
    message: `${name} is known to ${addressesOf(knowing)}, but getent ahosts does not find it.`,
    fix: `${hint}Flush nscd or sssd if one runs, and look at the hosts line of /etc/nsswitch.conf.`,
  };
}

function dropServers(setup: Resolver, name: string, servers: readonly ServerReply[]): Fix {
  const byHand = !setup.conf.generated && !setup.linkTarget && servers.every(({ role }) => role === 'listed');
  return {
    text: `Stop asking ${addressesOf(servers)}. The name servers are set ${whereServersAreSet(setup)}.`,
    steps: byHand ? servers.flatMap(({ source }) => (source ? [commentOut(source)] : [])) : undefined,
    alternatives: [`Make ${addressesOf(servers)} answer for ${name}.`],
  };
}

/** What puts a name at risk although it resolves now. */
export function riskFromReplies(setup: Resolver, name: string, all: readonly ServerReply[]): Problem | undefined {
  const replies = all.filter(({ role }) => role !== 'spare');
  const risk = causeOfRisk(setup, name, replies);
  return risk && { ...risk, ...shownBy(replies), transient: false };
}

function causeOfRisk(setup: Resolver, name: string, replies: readonly ServerReply[]): Problem | undefined {
  const first = replies.findIndex(isFound);
  const { foundAs = name } = replies[first] ?? {};
  if (first === -1) return undefined;
  if (plainName(foundAs) !== plainName(name) && name.split('.').length > 2) {
    return {
      cause: 'api-name-unknown',
      summary: `${name} resolves only with a search domain appended`,
      message: `The answer is that for ${foundAs}, which a wildcard record may have caught.`,
      fix: `Add a record for ${name} itself, and remove the wildcard or the search domain that yields ${foundAs}.`,
    };
  }
  const denying = replies.filter(isDenial);
  if (denying.length > 0) {
    return {
      cause: 'name-servers-disagree',
      summary: `name servers disagree about ${name}`,
      message: `${name} is denied by ${addressesOf(denying)}. A denial is final, so the lookup fails whenever such a server is the one to answer.`,
      fix: dropServers(setup, name, denying),
    };
  }
  if (answersDiffer(replies)) {
    return {
      cause: 'name-servers-disagree',
      summary: `name servers give different addresses for ${name}`,
      message: `Which address this host gets depends on the server that answers: ${repliesText(replies)}.`,
      fix: `Unless all of these addresses are right, correct the record of ${name} on the server that is out of date.`,
    };
  }
  const failing = replies.filter((reply) => !isFound(reply));
  if (failing.length === 0) return undefined;
  const delays = replies.slice(0, first).some(({ outcome }) => outcome === 'silent');
  return {
    cause: 'name-server-silent',
    summary: 'a name server gives no answer',
    message: `${repliesText(failing)}. ${delays ? 'Each lookup waits for it first, by default for 5 seconds.' : 'It is no fallback for the others.'}`,
    fix: dropServers(setup, name, failing),
  };
}
