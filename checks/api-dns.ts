import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import type { LoopbackPin } from '../src/facts/cluster/loopback-pin.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import { type ApiName, apiName, extraNames, registryName } from '../src/faults/cluster/api-name.ts';
import type { JudgedLookup } from '../src/faults/dns/lookup.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { fixOf, type Problem } from '../src/model/problem.ts';

const needs = { api: attempt(apiName), extras: extraNames, registry: optional(registryName) };

export default defineCheck({
  id: 'api-dns',
  title: "this host can resolve its API server's name",
  needs,
  judge: ({ api, extras, registry }) => [
    api.gap ? findingForGap(api.gap) : judgeApiName(api.value),
    ...extras.map((extra) => (extra.gap ? findingForGap(extra.gap) : judgeExtraName(extra.value))),
    ...(registry ? judgeRegistry(registry) : []),
  ],
});

function judgeApiName(lookup: ApiName): Outcome {
  const { name, source, problem, fromFiles, proxied, selfServed, pin } = lookup;
  if (pin) return judgePin(lookup, pin);
  if (!problem) return pass(`${name} ${lookup.outcome}`, { evidence: [source, ...lookup.evidence] });
  if (selfServed === 'later') {
    const lead = `This node's own static pods will serve ${name} once its kubelet runs.`;
    if (fromFiles) return problemOf(fromFiles, lead, source);
    return pass(`${name} is left to this node's static pods`, { message: lead, evidence: [source] });
  }
  if (!problem.stops) return problemOf(problem, riskOf(lookup), source);
  if (selfServed) {
    const lead = `${name} does not resolve yet, although the kubelet runs. Its coredns static pod should serve the name.`;
    const fix = `Look at that pod with crictl ps -a --name coredns, and at /etc/resolv.conf, which should name this node first.`;
    return { ...problemOf(problem, lead, source), fix };
  }
  if (proxied)
    return problemOf(problem, `This host cannot resolve ${name}, which the kubelet leaves to its proxy.`, source);
  const lead = `This host cannot resolve ${name}, so it cannot reach the API server.`;
  const fix = fixOf(problem);
  // Mending DNS does not help a name that was never in it.
  const inHosts = `If ${name} was only ever in /etc/hosts, put its line back there, and in whatever writes that file, such as cloud-init.`;
  const mayBeLocal = !name.startsWith('api-int.') && !lookup.inquiry?.entries.length;
  return {
    ...problemOf(problem, lead, source),
    stops: 'cluster' as const,
    expected: `an address for ${name}`,
    fix: mayBeLocal ? { ...fix, alternatives: [...(fix.alternatives ?? []), inHosts] } : fix,
  };
}

function judgePin({ name, source }: ApiName, { line, address, isCertain }: LoopbackPin): Outcome {
  const problem: Problem = {
    cause: 'api-name-leads-here',
    summary: `${line.path} sends ${name} to this host itself`,
    message: `The kubelet will look for its API server on ${address}, where ${place(line)} puts ${name}. No API server or load balancer is seen on this host.`,
    evidence: [line, source],
    expected: "the address of the API server's load balancer",
    fix: {
      text: `Take ${name} out of ${place(line)} so that DNS answers for it.`,
      alternatives: [`Give it the load balancer's address on a line of its own.`],
    },
  };
  return isCertain ? { ...problem, stops: 'cluster' as const, transient: false } : problem;
}

function judgeExtraName(lookup: JudgedLookup): Outcome {
  const { name, problem, outcome, evidence } = lookup;
  if (!problem) return pass(`${name} ${outcome}`, { evidence });
  if (!problem.stops) return problemOf(problem, riskOf(lookup));
  const lead = `This host cannot resolve ${name}, which the config lists under extra_dns_names.`;
  return { ...problemOf(problem, lead), stops: 'cluster' as const, expected: `an address for ${name}` };
}

function judgeRegistry({ name, problem, source }: JudgedLookup & { source?: Evidence }): Outcome[] {
  if (!problem?.stops) return [];
  return [problemOf(problem, `This host cannot resolve ${name}, from which it pulls its release.`, source)];
}

function riskOf({ name, addresses, outcome }: JudgedLookup): string {
  return addresses.length > 0 ? `${name} ${outcome}, but not dependably.` : `${name} may not resolve on this host.`;
}

/** A warning, until the caller says what it stops. */
function problemOf({ message, evidence = [], ...rest }: Problem, lead: string, source?: Evidence): Problem {
  return { ...rest, stops: undefined, message: `${lead} ${message}`, evidence: [...evidence, source] };
}
