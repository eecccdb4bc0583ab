import { RESOLV_CONF } from '../../facts/dns/resolver.ts';
import { type Fact, optional } from '../../facts/fact.ts';
import { type PodResolver, podResolver } from '../../facts/node/pod-resolver.ts';
import { Broken } from '../../model/errors.ts';
import { apiName } from './api-name.ts';

/** A file that also fails the host's own lookup is for api-dns to report. */
export const unreportedPodResolver: Fact<PodResolver> = async ({ get }) => {
  const resolver = await get(podResolver);
  const { path, unreadable, awaits } = resolver;
  const lookup = unreadable && path === RESOLV_CONF && !awaits ? await get(optional(apiName)) : undefined;
  if (lookup?.problem?.stops && !lookup.proxied && !lookup.selfServed)
    throw new Broken('api-dns', `${path} ${unreadable}`);
  return resolver;
};
