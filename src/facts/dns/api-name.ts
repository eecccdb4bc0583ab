import type { Evidence } from '../../model/evidence.ts';
import { apiEndpoint } from '../cluster/endpoint.ts';
import { apiRoute } from '../cluster/proxy.ts';
import { type Attempt, attempt, type Fact, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { okdHost } from '../okd/role.ts';
import { unitState } from '../systemd/state.ts';
import { type Lookup, lookupOf } from './lookup.ts';

export interface ApiName extends Lookup {
  source?: Evidence;
  /** The kubelet leaves the lookup to its proxy. */
  proxied: boolean;
  /** The kubelet's own static pods serve the name: they are yet to start, or have had their chance. */
  selfServed?: 'later' | 'by-now';
}

export const apiName: Fact<ApiName> = async ({ get }) => {
  const { host: name, source } = await get(apiEndpoint);
  const [lookup, route, okd] = await Promise.all([
    get(lookupOf(name)),
    get(optional(apiRoute)),
    get(optional(okdHost)),
  ]);
  const known = { ...lookup, source, proxied: route !== undefined && route.way !== 'direct' };
  if (!lookup.trouble || !okd?.servesOwnApiName || !name.startsWith('api-int.')) return known;
  const kubelet = await get(optional(unitState(KUBELET_UNIT)));
  return { ...known, selfServed: kubelet?.active === 'active' ? 'by-now' : 'later' };
};

/** The names of the config's extra_dns_names. */
export const extraNames: Fact<Attempt<Lookup>[]> = ({ settings, get }) =>
  Promise.all([...new Set(settings.extraDnsNames)].map((name) => get(attempt(lookupOf(name)))));
