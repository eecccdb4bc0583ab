import { ifCaptured } from '../../host/host.ts';
import { Broken, NotApplicable } from '../../model/errors.ts';
import { lookupOf } from '../dns/lookup.ts';
import { hostAndPort, isLoopback } from '../dns/names.ts';
import { type Fact, optional } from '../fact.ts';
import { KUBELET_UNIT } from '../kubelet/launch.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { okdHost } from '../okd/role.ts';
import { unitState } from '../systemd/state.ts';
import { apiEndpoint, type Endpoint, parseEndpoint } from './endpoint.ts';
import { trustFlaw } from './flaws.ts';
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

export const apiContact: Fact<ApiContact> = async ({ host, get }) => {
  if (!host.live) throw new NotApplicable('needs a running host');
  const endpoint = await get(apiEndpoint);
  const { host: name, port, tls, kubeconfig } = endpoint;
  const way = (await get(optional(apiRoute)))?.way ?? 'direct';
  if (way !== 'direct') throw new Broken('proxy', 'the kubelet reaches it through a proxy');
  const { addresses } = await get(lookupOf(name));
  const serverName = kubeconfig?.serverName ?? name;
  const [contact] = await visitEach(host, addresses, { port, name: serverName, request: 'GET /healthz', tls });
  if (!contact) throw new Broken('api-dns', `${name} does not resolve`);
  // A CA that cannot be read is the business of the credentials check.
  const trusted = kubeconfig?.trusted?.length && !trustFlaw(kubeconfig) ? kubeconfig.trusted : undefined;
  const distrust = kubeconfig?.insecure ? undefined : distrustOf(contact.chain, trusted, serverName, host.now());
  return { endpoint, contact, distrust, verified: tls && trusted !== undefined };
};

/** The API server, or the way to it, is one of this node's own static pods. */
export interface OwnPod {
  /** As in "the static pod /etc/kubernetes/manifests/kube-apiserver.yaml". */
  what: string;
  /** `due` once the kubelet has run long enough to start it. */
  phase: 'later' | 'starting' | 'due';
}

const FRONTS = /apiserver|kube-vip|keepalived|haproxy|nginx|envoy|api-?proxy|loadbalancer/;
const STARTUP_SECONDS = 180;

export const ownApiPod: Fact<OwnPod | undefined> = async ({ host, get }) => {
  const [okd, kubelet, endpoint] = await Promise.all([
    get(optional(okdHost)),
    get(optional(kubeletSettings)),
    get(apiEndpoint),
  ]);
  if (okd?.role === 'bootstrap') return { what: "this bootstrap host's own control plane", phase: 'later' };
  const folder =
    (await get(optional(() => kubelet?.get<string | undefined>('staticPodPath').value))) ?? '/etc/kubernetes/manifests';
  const manifests = (ifCaptured(() => host.list(folder)) ?? []).filter((name) => !name.startsWith('.'));
  const pod = manifests.find((name) => FRONTS.test(name)) ?? (isLoopback(endpoint.host) ? manifests[0] : undefined);
  if (!pod && okd?.role !== 'master') return undefined;

  const what = pod ? `the static pod ${folder}/${pod}` : "this master's own control plane";
  const state = await get(optional(unitState(KUBELET_UNIT)));
  if (state?.active !== 'active') return { what, phase: 'later' };
  const uptime = Number.parseFloat(host.read('/proc/uptime').text ?? '0');
  return { what, phase: uptime - state.startedAfterBoot / 1e6 > STARTUP_SECONDS ? 'due' : 'starting' };
};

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
