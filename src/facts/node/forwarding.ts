import { NotApplicable, NotCaptured } from '../../model/errors.ts';
import { atLeast } from '../../model/version.ts';
import { type Fact, optional } from '../fact.ts';
import { type Launch, launchOf } from '../launch/launch.ts';
import { runsFirst } from '../launch/preparations.ts';
import { podNetwork } from '../runtime/cni.ts';
import { RUNTIMES } from '../runtime/index.ts';
import { runtime } from '../runtime/selection.ts';
import { isV6 } from '../system/addresses.ts';
import { isLoaded, loadsAtBoot } from './modules.ts';
import { nodeIpFlag } from './node-ip.ts';
import { readSysctls, type Sysctl, setsFirst } from './sysctl.ts';
import { thisNode } from './this-node.ts';

export interface Forwarding {
  /** The settings that must be 1 for pods to reach other hosts. */
  routing: Sysctl[];
  /** The same for a pod on a bridge to reach a service. None where pods sit on no bridge. */
  bridging: Sysctl[];
  /** br_netfilter, without which the settings of `bridging` do not exist. */
  module: 'fine' | 'not-loaded' | 'lost-at-boot';
}

const BRIDGING_PLUGINS = ['bridge', 'flannel', 'weave-net', 'kubenet'];
const KEYS = {
  4: ['net.ipv4.ip_forward', 'net.bridge.bridge-nf-call-iptables'],
  6: ['net.ipv6.conf.all.forwarding', 'net.bridge.bridge-nf-call-ip6tables'],
};

export const forwarding: Fact<Forwarding> = async ({ host, get }) => {
  const { kubelet, stage } = await get(thisNode);
  if (kubelet.openshift) throw new NotApplicable("the cluster's network operator sets forwarding itself");
  const [selected, network, flag] = await Promise.all([
    get(optional(runtime)),
    get(optional(podNetwork)),
    get(optional(nodeIpFlag)),
  ]);
  const runtimeLaunch = selected && (await get(optional(launchOf(selected.unit))));
  const launches: Launch[] = [kubelet.launch, ...(runtimeLaunch ? [runtimeLaunch] : [])];

  const addresses = flag?.addresses.map(({ address }) => address) ?? [];
  const families = new Set<4 | 6>(addresses.length > 0 ? addresses.map((address) => (isV6(address) ? 6 : 4)) : [4]);
  const settings = readSysctls(
    host,
    [...families].flatMap((family) => KEYS[family]),
  );
  const left = settings.filter((sysctl) => !launches.some((launch) => setsFirst(launch, sysctl, 1)));
  if (settings.every(({ now, atBoot }) => !now && !atBoot)) throw new NotCaptured('/proc/sys/net was not captured');

  // kubeadm demanded it of every node through 1.29.
  const kubeadmDemands = stage === 'not-joined' && kubelet.version && !atLeast(kubelet.version, '1.30');
  const onBridge = kubeadmDemands || network?.pluginTypes.some((type) => BRIDGING_PLUGINS.includes(type));
  const bridging = onBridge ? left.filter(({ key }) => key.includes('bridge')) : [];
  const loadedFirst = launches.some((launch) => runsFirst(launch, 'modprobe', /br.netfilter/));
  const loadsModule = Boolean(selected && RUNTIMES[selected.kind].loadsBridgeFilter);
  const moduleState = (): Forwarding['module'] => {
    if (bridging.length === 0 || loadedFirst || !settings[0]?.now) return 'fine';
    if (bridging.every(({ now }) => !now)) return isLoaded(host, 'br_netfilter') ? 'fine' : 'not-loaded';
    const byHand = host.live && !loadsModule && isLoaded(host, 'br_netfilter') && !loadsAtBoot(host, 'br_netfilter');
    return byHand ? 'lost-at-boot' : 'fine';
  };
  return { routing: left.filter(({ key }) => !key.includes('bridge')), bridging, module: moduleState() };
};
