import { editCommand } from '../edit-command.ts';
import { plainName } from './names.ts';
import { addressesOf, answersDiffer, isDenial, isFound, isMute, repliesText, type ServerReply } from './replies.ts';
import { RESOLV_CONF, type Resolver } from './resolver.ts';
import { type Trouble, whereServersAreSet } from './trouble.ts';

type Cause = Pick<Trouble, 'summary' | 'reason' | 'fix' | 'commands'>;

function trouble(fatal: boolean, replies: readonly ServerReply[], cause: Cause): Trouble {
  const evidence = replies.map(({ source }) => source);
  return { fatal, ...cause, evidence, observed: repliesText(replies), transient: fatal };
}

/** Why a name does not resolve, from what each server says. */
export function failureFromReplies(setup: Resolver, name: string, replies: readonly ServerReply[]): Trouble {
  return trouble(true, replies, causeOfFailure(setup, name, replies));
}

function causeOfFailure(setup: Resolver, name: string, replies: readonly ServerReply[]): Cause {
  const inUse = replies.filter(({ role }) => role !== 'spare');
  const [knowing, denying] = [replies.filter(isFound), inUse.filter(isDenial)];
  const elsewhere = `The name servers are set ${whereServersAreSet(setup)}.`;
  if (knowing.length > 0 && !inUse.some(isFound)) {
    return {
      summary: `only a name server that is never asked knows ${name}`,
      reason: `${name} is known to ${addressesOf(knowing)}, but resolvers use only the first three nameserver lines.`,
      ...dropServers(setup, name, inUse),
    };
  }
  if (knowing.length > 0 && denying.length > 0) {
    return {
      summary: `name servers disagree about ${name}`,
      reason: `${name} is known to ${addressesOf(knowing)}, but denied by ${addressesOf(denying)}, and a resolver takes the first denial as final.`,
      ...dropServers(setup, name, denying),
    };
  }
  if (knowing.length > 0) return lostOnTheWay(name, knowing);
  if (denying.length > 0) {
    const bare = denying.every(({ outcome }) => outcome === 'no-address');
    const mute = inUse.filter(isMute);
    const other = mute.length > 0 ? ` No answer comes from ${addressesOf(mute)}, which may know it.` : '';
    return {
      summary: bare ? `${name} has no address record` : `no such name: ${name}`,
      reason: `${name} has no A or AAAA record on ${addressesOf(denying)}.${other}`,
      fix: `Add a record for ${name} on ${addressesOf(denying)} (in dnsmasq: host-record=${name},ADDRESS), or use a name server that has it. ${elsewhere}`,
    };
  }
  if (inUse.every(isMute)) {
    return {
      summary: 'no name server is reachable',
      reason: `No name server can be reached: ${repliesText(inUse)}.`,
      fix: `Start the name server at ${addressesOf(inUse)}, and open the route and UDP port 53 to it, or use another. ${elsewhere}`,
    };
  }
  return {
    summary: `name servers refuse or fail the query for ${name}`,
    reason: `No name server gives an answer for ${name}: ${repliesText(inUse)}.`,
    fix: `On ${addressesOf(inUse.filter((reply) => !isMute(reply)))}, add the record or repair its zone or forwarder, and allow queries from this host. ${elsewhere}`,
  };
}

/** The servers know the name, and the host's own lookup does not find it. */
function lostOnTheWay(name: string, knowing: readonly ServerReply[]): Cause {
  const records = knowing.flatMap((reply) => reply.records);
  const families = new Set(records.map((record) => (record.includes(':') ? 'IPv6' : 'IPv4')));
  if (knowing.some(({ role }) => role === 'upstream')) {
    return {
      summary: `systemd-resolved does not pass on ${name}`,
      reason: `${name} is known to ${addressesOf(knowing)}, but the lookup through systemd-resolved fails: it is stopped, has cached a denial, routes the name elsewhere or rejects it under DNSSEC.`,
      fix: `Restart systemd-resolved. If that does not help, resolvectl query ${name} gives its reason.`,
      commands: ['systemctl restart systemd-resolved.service'],
    };
  }
  const [family] = families;
  const hint = families.size === 1 ? `It has only ${family} addresses, so this host needs one too. ` : '';
  return {
    summary: `this host's own lookup loses ${name}`,
    reason: `${name} is known to ${addressesOf(knowing)}, but getent ahosts does not find it.`,
    fix: `${hint}Flush nscd or sssd if one runs, and look at the hosts line of /etc/nsswitch.conf.`,
  };
}

function dropServers(setup: Resolver, name: string, servers: readonly ServerReply[]): Pick<Cause, 'fix' | 'commands'> {
  const byHand = !setup.conf.generated && !setup.linkTarget && servers.every(({ role }) => role === 'listed');
  const script = servers.map(({ source }) => `${source?.line}s/^/# /`).join('; ');
  return {
    fix: `Make ${addressesOf(servers)} answer for ${name}, or stop asking there. The name servers are set ${whereServersAreSet(setup)}.`,
    commands: byHand ? [editCommand(RESOLV_CONF, script)] : undefined,
  };
}

/** What puts a name at risk although it resolves now. */
export function riskFromReplies(setup: Resolver, name: string, all: readonly ServerReply[]): Trouble | undefined {
  const replies = all.filter(({ role }) => role !== 'spare');
  const cause = causeOfRisk(setup, name, replies);
  return cause && trouble(false, replies, cause);
}

function causeOfRisk(setup: Resolver, name: string, replies: readonly ServerReply[]): Cause | undefined {
  const first = replies.findIndex(isFound);
  const { foundAs = name } = replies[first] ?? {};
  if (first === -1) return undefined;
  if (plainName(foundAs) !== plainName(name) && name.split('.').length > 2) {
    return {
      summary: `${name} resolves only with a search domain appended`,
      reason: `The answer is that for ${foundAs}, which a wildcard record may have caught.`,
      fix: `Add a record for ${name} itself, and remove the wildcard or the search domain that yields ${foundAs}.`,
    };
  }
  const denying = replies.filter(isDenial);
  if (denying.length > 0) {
    return {
      summary: `name servers disagree about ${name}`,
      reason: `${name} is denied by ${addressesOf(denying)}. A denial is final, so the lookup fails whenever such a server is the one to answer.`,
      ...dropServers(setup, name, denying),
    };
  }
  if (answersDiffer(replies)) {
    return {
      summary: `name servers give different addresses for ${name}`,
      reason: `Which address this host gets depends on the server that answers: ${repliesText(replies)}.`,
      fix: `Unless all of these addresses are right, correct the record of ${name} on the server that is out of date.`,
    };
  }
  const failing = replies.filter((reply) => !isFound(reply));
  if (failing.length === 0) return undefined;
  const delays = replies.slice(0, first).some(({ outcome }) => outcome === 'silent');
  return {
    summary: 'a name server gives no answer',
    reason: `${repliesText(failing)}. ${delays ? 'Each lookup waits for it first, by default for 5 seconds.' : 'It is no fallback for the others.'}`,
    ...dropServers(setup, name, failing),
  };
}
