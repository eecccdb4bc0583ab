import { lookupOf } from '../dns/lookup.ts';
import { hostAndPort } from '../dns/names.ts';
import type { Fact } from '../fact.ts';
import { parseEndpoint } from './endpoint.ts';
import { apiRoute } from './proxy.ts';
import { type Contact, visitEach } from './visit.ts';

/** What the kubelet's proxy says to a tunnel to the API server. Undefined where that cannot be tried. */
export const tunnelContact: Fact<Contact | undefined> = async ({ host, get }) => {
  const { endpoint, proxy, way } = await get(apiRoute);
  if (!host.live || way !== 'proxied' || !proxy || !endpoint.tls) return undefined;
  const via = parseEndpoint(proxy.value.includes('://') ? proxy.value : `http://${proxy.value}`);
  // The password stays out of probes, and without it a refusal would prove nothing.
  if (!via || via.tls || proxy.value.includes('@')) return undefined;
  const target = hostAndPort(endpoint.host, endpoint.port);
  const { addresses } = await get(lookupOf(via.host));
  return (
    await visitEach(host, addresses, { port: via.port, name: target, request: `CONNECT ${target}`, tls: false })
  )[0];
};
