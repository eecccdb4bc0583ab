import { Broken, NotApplicable } from '../../model/errors.ts';
import { lookupOf } from '../dns/lookup.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { apiEndpoint, type Endpoint } from './endpoint.ts';
import { trustFlaw } from './flaws.ts';
import { loopbackPin } from './loopback-pin.ts';
import { apiRoute } from './proxy.ts';
import { type Distrust, distrustOf } from './trust.ts';
import { type Contact, visitEach } from './visit.ts';

export interface ApiContact {
  endpoint: Endpoint;
  contact: Contact;
  distrust?: Distrust;
  /** The kubeconfig has a CA to hold the certificate against. */
  verified: boolean;
}

export const apiContact: Fact<ApiContact> = async (context) => {
  const { host, get } = context;
  if (!host.live) throw new NotApplicable('needs a running host');
  const endpoint = await get(apiEndpoint);
  const way = (await get(optional(apiRoute)))?.way ?? 'direct';
  if (way !== 'direct') throw new Broken('proxy', 'the kubelet reaches it through a proxy');
  if ((await get(optional(loopbackPin)))?.isCertain)
    throw new Broken('api-dns', `${endpoint.host} leads to this host itself`);
  return contactWith(context, endpoint);
};

export async function contactWith({ host, get }: FactContext, endpoint: Endpoint): Promise<ApiContact> {
  const { host: name, port, tls, kubeconfig } = endpoint;
  const { addresses } = await get(lookupOf(name));
  const serverName = kubeconfig?.serverName ?? name;
  const [contact] = await visitEach(host, addresses, { port, name: serverName, request: 'GET /healthz', tls });
  if (!contact) throw new Broken('api-dns', `${name} does not resolve`);
  // A CA that cannot be read is the business of the credentials check.
  const trusted = kubeconfig?.trusted?.length && !trustFlaw(kubeconfig) ? kubeconfig.trusted : undefined;
  const distrust = kubeconfig?.insecure ? undefined : distrustOf(contact.chain, trusted, serverName, host.now());
  return { endpoint, contact, distrust, verified: tls && trusted !== undefined };
}
