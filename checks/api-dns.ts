import { defineCheck, findingForGap } from '../src/facts/check.ts';
import { type ApiName, apiName, extraNames } from '../src/facts/cluster/api-name.ts';
import type { LoopbackPin } from '../src/facts/cluster/loopback-pin.ts';
import { releaseRegistry } from '../src/facts/cluster/release-registry.ts';
import type { Lookup } from '../src/facts/dns/lookup.ts';
import type { Trouble } from '../src/facts/dns/trouble.ts';
import { attempt, optional } from '../src/facts/fact.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { place } from '../src/model/evidence.ts';
import { type Finding, fail, type Problem, pass, warn } from '../src/model/finding.ts';

const needs = { api: attempt(apiName), extras: extraNames, registry: optional(releaseRegistry) };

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

function judgeApiName(lookup: ApiName): Finding {
  const { name, source, trouble, setupTrouble, proxied, selfServed, pin } = lookup;
  if (pin) return judgePin(lookup, pin);
  if (!trouble) return pass(`${name} ${lookup.outcome}`, { evidence: [source, ...lookup.evidence] });
  if (selfServed === 'later') {
    const lead = `This node's own static pods will serve ${name} once its kubelet runs.`;
    if (setupTrouble) return warn(problemOf(setupTrouble, lead, source));
    return pass(`${name} is left to this node's static pods`, { message: lead, evidence: [source] });
  }
  if (!trouble.fatal) return warn(problemOf(trouble, riskOf(lookup), source));
  if (selfServed) {
    const lead = `${name} does not resolve yet, although the kubelet runs. Its coredns static pod should serve the name.`;
    const fix = `Look at that pod with crictl ps -a --name coredns, and at /etc/resolv.conf, which should name this node first.`;
    return warn({ ...problemOf(trouble, lead, source), fix, commands: undefined });
  }
  if (proxied)
    return warn(problemOf(trouble, `This host cannot resolve ${name}, which the kubelet leaves to its proxy.`, source));
  const lead = `This host cannot resolve ${name}, so it cannot reach the API server.`;
  return fail({ ...problemOf(trouble, lead, source), effect: 'cluster', expected: `an address for ${name}` });
}

function judgePin({ name, source }: ApiName, { line, address, isCertain }: LoopbackPin): Finding {
  const problem: Problem = {
    summary: `${line.path} sends ${name} to this host itself`,
    message: `The kubelet will look for its API server on ${address}, where ${place(line)} puts ${name}. No API server or load balancer is seen on this host.`,
    evidence: [line, source],
    expected: "the address of the API server's load balancer",
    fix: `Take ${name} out of ${place(line)} so that DNS answers for it, or give it the load balancer's address on a line of its own.`,
  };
  return isCertain ? fail({ ...problem, effect: 'cluster', transient: false }) : warn(problem);
}

function judgeExtraName(lookup: Lookup): Finding {
  const { name, trouble, outcome, evidence } = lookup;
  if (!trouble) return pass(`${name} ${outcome}`, { evidence });
  if (!trouble.fatal) return warn(problemOf(trouble, riskOf(lookup)));
  const lead = `This host cannot resolve ${name}, which the config lists under extra_dns_names.`;
  return fail({ ...problemOf(trouble, lead), effect: 'cluster', expected: `an address for ${name}` });
}

function judgeRegistry({ name, trouble, source }: Lookup & { source?: Evidence }): Finding[] {
  if (!trouble?.fatal) return [];
  return [warn(problemOf(trouble, `This host cannot resolve ${name}, from which it pulls its release.`, source))];
}

function riskOf({ name, addresses, outcome }: Lookup): string {
  return addresses.length > 0 ? `${name} ${outcome}, but not dependably.` : `${name} may not resolve on this host.`;
}

function problemOf({ fatal: _, reason, evidence, ...rest }: Trouble, lead: string, source?: Evidence): Problem {
  return { ...rest, message: `${lead} ${reason}`, evidence: [...evidence, source] };
}
