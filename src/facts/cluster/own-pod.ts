import { ifCaptured } from '../../host/host.ts';
import { isLoopback } from '../dns/names.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { okdHost } from '../okd/role.ts';
import { unitState } from '../systemd/state.ts';
import { apiEndpoint } from './endpoint.ts';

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
  const state = await get(optional(unitState(await get(kubeletUnit))));
  if (state?.active !== 'active') return { what, phase: 'later' };
  const uptime = Number.parseFloat(host.read('/proc/uptime').text ?? '0');
  return { what, phase: uptime - state.startedAfterBoot / 1e6 > STARTUP_SECONDS ? 'due' : 'starting' };
};
