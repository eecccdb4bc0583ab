import { Broken, NotApplicable } from '../../model/errors.ts';
import { parseEndpoint } from '../cluster/endpoint.ts';
import { bypassesProxy } from '../cluster/no-proxy.ts';
import { type Distrust, distrustOf } from '../cluster/trust.ts';
import { type Contact, visitEach } from '../cluster/visit.ts';
import { HOSTS_FILE } from '../dns/hosts-file.ts';
import { type Lookup, lookupOf } from '../dns/lookup.ts';
import { isFound } from '../dns/replies.ts';
import type { Fact } from '../fact.ts';
import { type Mirror, plan } from './plan.ts';
import { CONFIG_SERVER_PORT } from './pointer-config.ts';
import { plannedNames } from './records.ts';

export const API_PORT = 6443;

export interface PlannedPort {
  name: string;
  port: number;
  /** None if the name does not resolve. */
  contact?: Contact;
  distrust?: Distrust;
}

export const plannedPorts: Fact<PlannedPort[]> = async ({ host, get }) => {
  const { provider, domain, vips, needsInternalName, configAuthorities } = await get(plan);
  if (provider === 'cloud') throw new NotApplicable('on this platform the installer creates the load balancers itself');
  const names = domain ? await get(plannedNames) : [];
  const api = domain && `api.${domain.value}`;
  const internal = domain && needsInternalName ? `api-int.${domain.value}` : vips.api[0];
  const targets = [
    { name: api, port: API_PORT },
    { name: internal, port: API_PORT },
    { name: internal, port: CONFIG_SERVER_PORT },
  ].flatMap(({ name, port }) => (name ? [{ name, port }] : []));
  const ports = await Promise.all(
    targets.map(async ({ name, port }): Promise<PlannedPort> => {
      const replies = names.find((one) => one.name === name)?.replies;
      const addresses = replies ? (replies.find(isFound)?.records ?? []) : [name];
      const [contact] = await visitEach(host, addresses, { port, name, request: 'GET /healthz', tls: true });
      // The API server has no certificate for its virtual address, and nothing calls it by that.
      if (!contact || (!replies && port === API_PORT)) return { name, port, contact };
      const trusted = port === CONFIG_SERVER_PORT ? configAuthorities : undefined;
      return { name, port, contact, distrust: distrustOf(contact.chain, trusted, name, host.now()) };
    }),
  );
  if (!ports.some(({ contact }) => contact)) throw new Broken('plan-dns', 'the API names do not resolve');
  return ports;
};

export interface MirrorReview extends Mirror {
  lookup: Lookup;
  /** Only this machine's hosts file was asked. */
  pinned: boolean;
  /** The cluster will go through its proxy, so what this machine sees may not matter. */
  proxied: boolean;
  contact?: Contact;
  distrust?: Distrust;
}

export const mirrorReviews: Fact<MirrorReview[]> = async ({ host, get }) => {
  const { mirrors, trustBundle, noProxy, domain, path } = await get(plan);
  if (mirrors.length === 0 && !trustBundle) throw new NotApplicable(`${path} names no mirror registry`);
  return Promise.all(
    mirrors.map(async (mirror): Promise<MirrorReview> => {
      const { host: name, port } = parseEndpoint(mirror.registry) ?? { host: mirror.registry, port: 443 };
      const lookup = await get(lookupOf(name));
      const [contact] = await visitEach(host, lookup.addresses, {
        port,
        name,
        request: 'GET /v2/',
        tls: true,
        publicRoots: true,
      });
      const trusted = contact?.publiclyTrusted ? undefined : (trustBundle?.certificates ?? []);
      return {
        ...mirror,
        lookup,
        pinned: lookup.evidence.some((one) => one?.path === HOSTS_FILE),
        proxied: noProxy !== undefined && !bypassesProxy(`${noProxy},api-int.${domain?.value}`, name, port),
        contact,
        distrust: contact && distrustOf(contact.chain, trusted, name, host.now()),
      };
    }),
  );
};
