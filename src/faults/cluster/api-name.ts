import { apiEndpoint } from '../../facts/cluster/endpoint.ts';
import { type LoopbackPin, loopbackPin } from '../../facts/cluster/loopback-pin.ts';
import { apiRoute } from '../../facts/cluster/proxy.ts';
import { releaseRegistry } from '../../facts/cluster/release-registry.ts';
import { HOSTS_FILE } from '../../facts/dns/hosts-file.ts';
import type { NameServer } from '../../facts/dns/resolv-conf.ts';
import { RESOLV_CONF, resolver, serversInUse } from '../../facts/dns/resolver.ts';
import { type Attempt, attempt, type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { kubeletSettings } from '../../facts/kubelet/settings.ts';
import { okdHost } from '../../facts/okd/role.ts';
import { unitState } from '../../facts/systemd/state.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { type JudgedLookup, judgedLookupOf } from '../dns/lookup.ts';
import { whereServersAreSet } from '../dns/wording.ts';

export interface ApiName extends JudgedLookup {
  source?: Evidence;
  /** The kubelet leaves the lookup to its proxy. */
  proxied: boolean;
  /** The kubelet's own static pods serve the name: they are yet to start, or have had their chance. */
  selfServed?: 'later' | 'by-now';
  pin?: LoopbackPin;
}

/** The usual service networks of kubeadm, kubespray and OKD, and the link-local range of node-local DNS. */
const POD_DNS = /^(?:10\.96|10\.233|172\.30|169\.254)\./;

/** A kubelet needs its API server before it can start the pods of the cluster's DNS. */
async function onlyClusterDns({ get }: FactContext, { evidence }: JudgedLookup): Promise<Problem | undefined> {
  if (!evidence.some((one) => one && one.path !== HOSTS_FILE)) return undefined;
  const [setup, kubelet] = await Promise.all([get(optional(resolver)), get(optional(kubeletSettings))]);
  const clusterDns = kubelet?.get<unknown>('clusterDNS');
  const inCluster = [clusterDns?.value].flat();
  const servers = setup ? serversInUse(setup) : [];
  // Other addresses in clusterDNS may be ordinary name servers.
  const isPod = ({ address }: NameServer): boolean => inCluster.includes(address) && POD_DNS.test(address);
  if (!setup || servers.length === 0 || !servers.every(isPod) || setup.resolved.expected) return undefined;
  return {
    cause: 'name-server-in-cluster',
    message: `${RESOLV_CONF} names only ${listed(servers.map(({ address }) => address))}, the kubelet's clusterDNS. After a reboot nothing answers there until the kubelet has reached the API server and started its pods.`,
    evidence: [...servers.map(({ source }) => source), clusterDns?.source],
    fix: {
      text: `Add a name server outside the cluster ${whereServersAreSet(setup)}.`,
      alternatives: [`Put the name in ${HOSTS_FILE}.`],
    },
  };
}

export const apiName: Fact<ApiName> = async (context) => {
  const { get } = context;
  const { host: name, source } = await get(apiEndpoint);
  const [lookup, route, okd] = await Promise.all([
    get(judgedLookupOf(name)),
    get(optional(apiRoute)),
    get(optional(okdHost)),
  ]);
  const known = { ...lookup, source, proxied: route !== undefined && route.way !== 'direct' };
  if (!lookup.problem) {
    const pin = known.proxied ? undefined : await get(optional(loopbackPin));
    return { ...known, pin, problem: await onlyClusterDns(context, lookup) };
  }
  if (!okd?.servesOwnApiName || !name.startsWith('api-int.')) return known;
  const kubelet = await get(optional(unitState(await get(kubeletUnit))));
  return { ...known, selfServed: kubelet?.active === 'active' ? 'by-now' : 'later' };
};

/** The names of the config's extra_dns_names. */
export const extraNames: Fact<Attempt<JudgedLookup>[]> = ({ settings, get }) =>
  Promise.all([...new Set(settings.extraDnsNames)].map((name) => get(attempt(judgedLookupOf(name)))));

export const registryName: Fact<(JudgedLookup & { source?: Evidence }) | undefined> = async ({ get }) => {
  const registry = await get(releaseRegistry);
  return registry && { ...(await get(judgedLookupOf(registry.value))), source: registry.source };
};
