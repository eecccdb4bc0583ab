import { defineCheck } from '../src/facts/check.ts';
import { ownApiPod } from '../src/facts/cluster/own-pod.ts';
import { type ApiRoute, apiRoute } from '../src/facts/cluster/proxy.ts';
import { tunnelContact } from '../src/facts/cluster/tunnel.ts';
import { OUTCOME_TEXT } from '../src/facts/cluster/visit.ts';
import { hostAndPort, isAddress } from '../src/facts/dns/names.ts';
import { optional } from '../src/facts/fact.ts';
import { kubeletUnit } from '../src/facts/kubelet/launch.ts';
import { andRestart, inUnitDropIn } from '../src/faults/kubelet/edits.ts';
import { place } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { type Fix, replaceText } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';

const needs = { route: apiRoute, unit: kubeletUnit, tunnel: optional(tunnelContact), pod: optional(ownApiPod) };

export default defineCheck({
  id: 'proxy',
  title: "no proxy in the kubelet's environment swallows its API traffic",
  needs,
  judge({ unit, route, tunnel, pod }) {
    const { endpoint, proxy, noProxy, way } = route;
    const where = hostAndPort(endpoint.host, endpoint.port);
    const chosen = endpoint.kubeconfig?.proxyUrl;
    if (chosen) return pass(`the kubeconfig itself sends ${where} through a proxy`, { evidence: [chosen.source] });
    if (!proxy) return pass("the kubelet's environment names no proxy for its API server");
    const evidence = [proxy.source, noProxy?.source];
    if (way === 'direct') return pass(`${where} bypasses ${proxy.name}`, { evidence });

    const lead = `The kubelet will send its API traffic for ${where} to ${proxy.name}=${proxy.value}, because ${whyProxied(route)}.`;
    const problem: Problem = {
      cause: 'api-behind-proxy',
      summary: `${proxy.name} takes the kubelet's API traffic`,
      message: `${lead} Unless that proxy can reach the API server, the node cannot join.`,
      evidence: [...evidence, endpoint.source],
      fix: bypassFix(route, unit),
    };
    if (!tunnel || (pod && pod.phase !== 'due')) return problem;
    if (tunnel.status === 200)
      return { ...problem, message: `${lead} The proxy passes it on, so the node depends on it.` };
    const answer = tunnel.status ? `answers ${tunnel.status} to a tunnel there` : OUTCOME_TEXT[tunnel.outcome];
    return { ...problem, stops: 'cluster', message: `${lead} The proxy ${answer}.` };
  },
});

function whyProxied({ endpoint: { host }, noProxy, shadowed }: ApiRoute): string {
  if (!noProxy) return 'NO_PROXY is not set';
  const hints = [
    shadowed && shadowed.value !== noProxy.value && 'Go ignores no_proxy where NO_PROXY is set',
    /[^,\s][\s;]+[^,\s]/.test(noProxy.value) && 'only commas separate its entries',
    /[^,\s]\*|\*[^.]/.test(noProxy.value) && 'a * works only as in *.example.com, so write a network as 10.0.0.0/8',
    noProxy.value.includes('://') && 'its entries have no scheme',
    noProxy.value.includes('$') && 'systemd expands no variable or command in it',
    !isAddress(host) && /\/\d/.test(noProxy.value) && 'a network in it does not cover a name',
  ].filter(Boolean);
  return `${noProxy.name} does not cover ${host}${hints.length > 0 ? ` (${hints.join('; ')})` : ''}`;
}

function bypassFix({ endpoint: { host }, noProxy, assignment }: ApiRoute, unit: string): Fix {
  const [name, source] = noProxy ? [noProxy.name, noProxy.source] : ['NO_PROXY', assignment];
  const inert = /^[\w.:-]+$/.test(host);
  if (!source) {
    const text = `Set NO_PROXY=${host} for the kubelet, then reload systemd and restart the kubelet.`;
    return { text, ...(inert && inUnitDropIn(unit, '90-no-proxy.conf', `Environment=NO_PROXY=${host}`)) };
  }
  // A quote right after "=" may also be one that closes the assignment.
  const opening = new RegExp(`(?:^|\\W)${name}=(?:["'](?=[^\\s\\\\]))?`).exec(source.text ?? '')?.[0];
  return {
    text: `Add ${host} to ${name} in ${place(source)}, then reload systemd and restart the kubelet.`,
    steps: andRestart(inert && opening ? replaceText(source, opening, `${opening}${host},`) : undefined),
    file: source.path,
  };
}
