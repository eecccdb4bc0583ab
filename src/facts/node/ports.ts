import { posix } from 'node:path';
import { type Digest, ifCaptured } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import type { KubeletSettings } from '../kubelet/settings.ts';
import { type Preparation, stopsFirst } from '../launch/preparations.ts';
import { addressesLike, canonicalAddress, isLoopback, isV6, isWildcard } from '../system/addresses.ts';
import { type Listener, listenersOn } from '../system/listeners.ts';
import type { Process } from '../system/processes.ts';
import { unitState } from '../systemd/state.ts';
import { readSysctls } from './sysctl.ts';
import { thisNode } from './this-node.ts';

/** A port that the kubelet or a static pod will listen on. */
export interface Claim {
  /** The kubelet's setting, or the static pod's program. */
  name: string;
  ofKubelet: boolean;
  port: number;
  address: string;
  source?: Evidence;
}

export interface PortReview extends Claim {
  /** The sockets in its way, other than its own from an earlier start. */
  rivals: Listener[];
  /** Its own program listens there now. */
  held: boolean;
}

function kubeletClaims(kubelet: KubeletSettings): Claim[] {
  const claim = (name: string, addressKey: string): Claim => {
    const { value, source } = kubelet.get<number>(name);
    const address = canonicalAddress(kubelet.get<string | undefined>(addressKey).value ?? '') ?? '0.0.0.0';
    return { name, ofKubelet: true, port: value, address, source };
  };
  const serves = kubelet.get('enableServer').value !== false;
  return [
    ...(serves ? [claim('port', 'address')] : []),
    claim('readOnlyPort', 'address'),
    claim('healthzPort', 'healthzBindAddress'),
  ].filter(({ port }) => port > 0);
}

/** By the name of kubeadm's manifest, which is that of the program too. */
const CONTROL_PLANE: Readonly<Record<string, number>> = {
  'kube-apiserver': 6443,
  'kube-controller-manager': 10_257,
  'kube-scheduler': 10_259,
  etcd: 0,
};

/** A digest, since a manifest may hold secrets. */
const manifestSockets: Digest<{ path: string; port: number }, { address: string; port: number }[]> = {
  id: 'manifest-sockets',
  compute(files, { path, port }) {
    const text = files.read(path).text ?? '';
    const flag = (name: string): string => new RegExp(`^[ -]*["']?--${name}=([^\\s"']+)`, 'm').exec(text)?.[1] ?? '';
    if (port > 0) return [{ address: flag('bind-address') || '0.0.0.0', port: Number(flag('secure-port') || port) }];
    const urls = `${flag('listen-client-urls')},${flag('listen-peer-urls')}`
      .split(',')
      .filter((url) => URL.canParse(url));
    return urls
      .map((url) => new URL(url))
      .map((url) => ({ address: url.hostname.replace(/[[\]]/g, ''), port: Number(url.port) }));
  },
};

function controlPlaneClaims({ host }: FactContext, kubelet: KubeletSettings): Claim[] {
  const directory = kubelet.get<string | undefined>('staticPodPath').value;
  const present = directory ? (ifCaptured(() => host.list(directory)) ?? []) : [];
  return Object.entries(CONTROL_PLANE).flatMap(([name, port]) => {
    if (!present.includes(`${name}.yaml`)) return [];
    const path = `${directory}/${name}.yaml`;
    return host
      .digest(manifestSockets, { path, port })
      .map((socket) => ({ ...socket, name, ofKubelet: false, source: { path } }));
  });
}

/** Go opens a wildcard address for both families. Whether another program's `::` takes IPv4 too cannot be seen. */
export function overlap(claimed: string, taken: string): 'yes' | 'maybe' | 'no' {
  if (isWildcard(claimed) || claimed === taken) return 'yes';
  if (!isWildcard(taken)) return 'no';
  if (isV6(claimed) === isV6(taken)) return 'yes';
  return isV6(taken) ? 'maybe' : 'no';
}

/** The kernel keeps this much of a program's name. */
const shortName = (name: string): string => name.slice(0, 15);

export const portReviews: Fact<PortReview[]> = async (context) => {
  const { host, get } = context;
  const [{ kubelet }, state] = await Promise.all([get(thisNode), get(optional(unitState(await get(kubeletUnit))))]);
  const claims = [
    ...kubeletClaims(kubelet),
    ...((await get(optional(() => controlPlaneClaims(context, kubelet)))) ?? []),
  ];
  const kubeletNames = ['kubelet', 'hyperkube', shortName(posix.basename(kubelet.launch.program.name))];
  const listeners = host.digest(listenersOn, {
    ports: claims.map(({ port }) => port),
    likelyPids: state?.mainPid ? [state.mainPid] : [],
    likelyNames: [...kubeletNames, ...Object.keys(CONTROL_PLANE).map(shortName)],
    live: host.live,
  });
  // kubeletCgroups moves the kubelet out of its unit's cgroup.
  const mayHaveMoved = Boolean(kubelet.get('kubeletCgroups').value) && state?.mainPid !== 0;
  const isOurKubelet = ({ pid, name, unit }: Process): boolean =>
    pid === state?.mainPid ||
    unit === kubelet.launch.unit.name ||
    (kubeletNames.includes(name) && (!unit || mayHaveMoved));

  return claims.map((claim) => {
    const inTheWay = listeners.filter(
      ({ port, address, owner }) =>
        port === claim.port &&
        overlap(claim.address, address) !== 'no' &&
        !(owner && stopsFirst(kubelet.launch, owner.name, owner.unit)),
    );
    const rivals = inTheWay.filter(
      ({ owner }) =>
        !owner || !(claim.ofKubelet ? isOurKubelet(owner) : shortName(owner.name) === shortName(claim.name)),
    );
    return { ...claim, rivals, held: rivals.length < inTheWay.length };
  });
};

/** Whether the kubelet's `address` is one that this host will not let it bind. */
export const addressIsForeign: Fact<boolean> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  const address = kubeletClaims(kubelet).find(({ name }) => name !== 'healthzPort')?.address;
  if (!address || isWildcard(address) || isLoopback(address)) return false;
  const addsIt = ({ program, args }: Preparation): boolean =>
    program === 'ip' && args.some((word) => word.split('/')[0] === address);
  if (kubelet.launch.preparations.some(addsIt)) return false;
  const [nonlocal] = readSysctls(host, [`net.ipv${isV6(address) ? 6 : 4}.ip_nonlocal_bind`]);
  return !nonlocal?.now?.value && !(await get(addressesLike(address))).includes(address);
};
