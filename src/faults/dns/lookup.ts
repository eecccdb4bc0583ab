import { HOSTS_FILE } from '../../facts/dns/hosts-file.ts';
import { attemptedLookupOf, type Inquiry, type Lookup, noGetent } from '../../facts/dns/lookup.ts';
import { isAddress, isDnsName } from '../../facts/dns/names.ts';
import { isFound } from '../../facts/dns/replies.ts';
import { type Resolver, serversInUse } from '../../facts/dns/resolver.ts';
import { factFamily } from '../../facts/fact.ts';
import { NSSWITCH } from '../../facts/system/nsswitch.ts';
import { place } from '../../model/evidence.ts';
import { fixOf, type Problem } from '../../model/problem.ts';
import { failureFromReplies, riskFromReplies } from './replies.ts';
import { hiddenFromGlibc, setupProblem } from './setup.ts';

export interface JudgedLookup extends Lookup {
  /** It stops the cluster if the name does not resolve. Otherwise the name does, or may, and is at risk. */
  problem?: Problem;
  /** What the files show by themselves, whatever the servers say. */
  fromFiles?: Problem;
}

export const judgedLookupOf = factFamily(async ({ get }, name) => judgeLookup(await get(attemptedLookupOf(name))));

export function judgeLookup(lookup: Lookup): JudgedLookup {
  const { name, inquiry, addresses } = lookup;
  if (!inquiry) return isAddress(name) || isDnsName(name) ? lookup : { ...lookup, problem: malformed(name) };
  const { setup, route, answers } = inquiry;
  const fromFiles = setupProblem(setup, route, name);
  const judged = (problem: Problem | undefined): JudgedLookup => ({
    ...lookup,
    problem: withIgnoredEntry(problem, inquiry),
    fromFiles: withIgnoredEntry(fromFiles, inquiry),
  });
  if (!answers) return judged(fromFiles);
  if (addresses.length === 0) return judged(whyNot(name, setup, fromFiles, answers));

  // A doubt that the files raised is settled by the answer, unless other programs do not get that answer.
  const { stubOff } = setup.resolved;
  const remains =
    route.resolve && (serversInUse(setup).length === 0 || (stubOff && fromFiles?.evidence?.includes(stubOff)));
  return judged(
    hiddenFromGlibc(setup, route, name) ??
      (remains && fromFiles ? { ...fromFiles, stops: undefined } : undefined) ??
      riskFromReplies(setup, name, answers.replies) ??
      (answers.system.outcome === 'slow' ? slow(name, setup, answers.timeoutMs) : undefined),
  );
}

function whyNot(
  name: string,
  setup: Resolver,
  fromFiles: Problem | undefined,
  { system, replies }: NonNullable<Inquiry['answers']>,
): Problem {
  const inUse = replies.filter(({ role }) => role !== 'spare');
  // A mere doubt about the files is the cause only if some server knows the name, or none is there to ask.
  const stubIsDead = !setup.resolved.expected && inUse.every(({ address }) => address.startsWith('127.0.0.5'));
  const explains = fromFiles?.stops || inUse.length === 0 || stubIsDead || replies.some(isFound);
  if (fromFiles && explains && (fromFiles.stops || system.outcome !== 'unavailable' || replies.length > 0))
    return { ...fromFiles, stops: 'cluster' };
  if (inUse.length > 0) return failureFromReplies(setup, name, replies);
  if (system.outcome === 'unavailable') throw noGetent(name);
  return {
    stops: 'cluster',
    cause: 'api-name-unknown',
    summary: `${name} does not resolve`,
    message: `getent ahosts finds no address for ${name} through ${setup.localServer ?? 'the sources of nsswitch.conf'}.`,
    evidence: [setup.order.source, { path: setup.conf.path }],
    fix: `Add a record for ${name} to the name server that this host uses.`,
    transient: true,
  };
}

/** Someone who has put the name in the hosts file should hear why that does not help. */
function withIgnoredEntry(problem: Problem | undefined, { entries: [entry] }: Inquiry): Problem | undefined {
  if (!problem?.stops || !entry) return problem;
  const why = entry.address ? `${NSSWITCH} does not get to that file` : 'it does not start with a valid IP address';
  const message = `${problem.message} Line ${entry.source.line} of ${HOSTS_FILE} holds the name, but ${why}.`;
  const fix = fixOf(problem);
  const alternatives = [
    ...(fix.alternatives ?? []),
    ...(entry.address ? [] : [`Write ${place(entry.source)} as "ADDRESS NAME".`]),
  ];
  return { ...problem, message, fix: { ...fix, alternatives }, evidence: [...(problem.evidence ?? []), entry.source] };
}

function malformed(name: string): Problem {
  return {
    stops: 'cluster',
    cause: 'api-name-malformed',
    summary: `"${name}" is no host name`,
    message: `"${name}" is neither an IP address nor a well-formed DNS name, so no resolver will look it up.`,
  };
}

function slow(name: string, { order }: Resolver, timeoutMs: number): Problem {
  return {
    cause: 'lookup-slow',
    message: `The name servers know ${name}, but getent ahosts did not finish within ${timeoutMs / 1000} s.`,
    evidence: [order.source],
  };
}
