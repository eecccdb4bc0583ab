import type { Evidence } from '../../model/evidence.ts';
import { HOSTS_FILE } from '../dns/hosts-file.ts';
import { lookupOf } from '../dns/lookup.ts';
import { isLoopback } from '../dns/names.ts';
import { type Fact, optional } from '../fact.ts';
import { okdHost } from '../okd/role.ts';
import { isWildcard } from '../system/addresses.ts';
import { listenersOn } from '../system/listeners.ts';
import { enabledUnits } from '../systemd/unit.ts';
import { apiEndpoint } from './endpoint.ts';
import { ownApiPod } from './own-pod.ts';

/** The hosts file sends the API's name to this host, where nothing is seen to serve it. */
export interface LoopbackPin {
  line: Evidence;
  address: string;
  /** An OKD worker never serves its API. Elsewhere, something that we do not see may yet. */
  isCertain: boolean;
}

const LOCAL_FRONTS = /apiserver|haproxy|nginx|envoy|traefik|keepalived|proxy|tunnel|socat|balanc|\blb\b/;

export const loopbackPin: Fact<LoopbackPin | undefined> = async ({ host, get }) => {
  const { host: name, port, kubeconfig } = await get(apiEndpoint);
  const { addresses, evidence } = await get(lookupOf(name));
  const [address] = addresses;
  const line = evidence.find((one) => one?.path === HOSTS_FILE);
  if (!line || !address || !kubeconfig || isLoopback(name) || !addresses.every(isThisHost)) return undefined;
  const [pod, enabled, okd] = await Promise.all([get(ownApiPod), get(enabledUnits), get(optional(okdHost))]);
  if (pod || [...enabled].some((unit) => LOCAL_FRONTS.test(unit.replace('kube-proxy', '')))) return undefined;
  const question = { ports: [port], likelyPids: [], likelyNames: [], live: host.live };
  const listeners = await get(optional(() => host.digest(listenersOn, question)));
  return listeners?.length ? undefined : { line, address, isCertain: okd?.role === 'worker' };
};

/** Linux takes a connection to the unspecified address for one to loopback. */
function isThisHost(address: string): boolean {
  return isLoopback(address) || isWildcard(address);
}
