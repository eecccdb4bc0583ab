import { apiEndpoint } from '../../facts/cluster/endpoint.ts';
import { lookupOf } from '../../facts/dns/lookup.ts';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import type { AddressRange, CniSettings } from '../../facts/runtime/cni-settings.ts';
import { criSocket } from '../../facts/runtime/status.ts';
import { addressesLike } from '../../facts/system/addresses.ts';
import { kernelFile } from '../../facts/system/kernel-files.ts';
import type { Digest } from '../../host/host.ts';
import { staleLeases } from '../../host/probes/cri/status.ts';
import { isIP } from '../../model/address.ts';
import { place } from '../../model/evidence.ts';
import { move, run } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { counted, listed } from '../../model/text.ts';
import { NO_NETWORK, STOPS_PODS } from './wording.ts';

const MOST_LEASES_ASKED = 1024;
const MOST_REMOVED = 50;

const numberOf = (address: string): number => address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);

function spanOf(subnet: string): { first: number; last: number } {
  const [address = '', bits] = subnet.split('/');
  const size = 2 ** (32 - Number(bits));
  const first = numberOf(address) - (numberOf(address) % size);
  return { first, last: first + size - 1 };
}

function covers(subnet: string, address: string): boolean {
  const { first, last } = spanOf(subnet);
  return isIP(address) === 4 && numberOf(address) >= first && numberOf(address) <= last;
}

/** Completes "which ...". */
function flawOf(subnet: string): string | undefined {
  const [, address = '', bits] = /^(.*)\/(\d{1,3})$/.exec(subnet) ?? [];
  if (!isIP(address)) return 'is not an address with a prefix length, such as 10.244.1.0/24';
  if (isIP(address) === 6) return undefined;
  if (Number(bits) > 30) return 'has no room for a gateway and a pod';
  return spanOf(subnet).first === numberOf(address) ? undefined : 'does not start at the first address of its network';
}

/** Only a warning, as an add-on may yet fill a template in. */
export async function badSubnets(_: FactContext, { subnets = [] }: CniSettings): Promise<Problem[]> {
  return subnets.flatMap(({ value, source }): Problem | [] => {
    const flaw = flawOf(value);
    if (!flaw) return [];
    return {
      cause: 'cni-config-invalid',
      summary: 'host-local refuses the pod subnet',
      message: `${NO_NETWORK}: host-local refuses the subnet "${value}", which ${flaw}.`,
      evidence: [source],
      fix: `In ${place(source)}, write the pod subnet of this node.`,
    };
  });
}

/** The IPv4 networks that a link is on, and whether it is the host's way out. */
const linkRoutes: Digest<string, { networks: string[]; isUplink: boolean }> = {
  id: 'link-routes',
  compute(files, link) {
    const dotted = (hex = ''): string => Buffer.from(hex, 'hex').reverse().join('.');
    const rows = kernelFile(files, '/proc/net/route')
      .split('\n')
      .map((row) => row.split(/\s+/))
      .filter(([name]) => name === link)
      .map(([, to, via, , , , , mask]) => ({
        network: `${dotted(to)}/${numberOf(dotted(mask)).toString(2).replaceAll('0', '').length}`,
        isDirect: dotted(via) === '0.0.0.0',
      }));
    return {
      networks: rows.filter(({ isDirect, network }) => isDirect && network !== '0.0.0.0/0').map((row) => row.network),
      isUplink: rows.some(({ network }) => network === '0.0.0.0/0'),
    };
  },
};

const ownAddresses: Fact<string[]> = addressesLike('0.0.0.0');

export async function staleBridge({ host, get }: FactContext, { bridge, ranges }: CniSettings): Promise<Problem[]> {
  const [range] = ranges;
  if (!host.live || !bridge || bridge.replacesAddress || !range) return [];
  const { networks, isUplink } = host.digest(linkRoutes, bridge.name);
  const isWanted = (network: string): boolean =>
    ranges.some(({ subnet }) => JSON.stringify(spanOf(subnet)) === JSON.stringify(spanOf(network)));
  if (networks.length === 0 || networks.some(isWanted) || isUplink) return [];
  const old = (await get(ownAddresses)).find((address) => networks.some((network) => covers(network, address)));
  if (!old) return [];
  return [
    {
      ...STOPS_PODS,
      cause: 'cni-bridge-stale',
      summary: `the bridge ${bridge.name} keeps an address from an earlier network`,
      message: `${NO_NETWORK}: the bridge plugin refuses ${bridge.name}, which has ${old}, while pods now get their addresses from ${range.subnet}.`,
      evidence: [range.source, { path: `/sys/class/net/${bridge.name}` }],
      fix: {
        text: `Delete ${bridge.name}. The plugin makes it again for the next pod.`,
        steps: [run('ip', 'link', 'delete', bridge.name)],
        disrupts: 'Pods that are still on the old bridge lose their network, and must be made again.',
      },
    },
  ];
}

export async function coveredApiServer({ host, get }: FactContext, settings: CniSettings): Promise<Problem[]> {
  const { bridge, ranges } = settings;
  if (!bridge || ranges.length === 0) return [];
  const { addresses } = await get(lookupOf((await get(apiEndpoint)).host));
  const range = ranges.find(({ subnet }) => addresses.some((address) => covers(subnet, address)));
  if (!range) return [];
  const covered = addresses.filter((address) => covers(range.subnet, address));
  const routes = host.live ? host.digest(linkRoutes, bridge.name) : undefined;
  const own = host.live ? await get(ownAddresses) : [];
  // A bridge that is the host's own LAN leads to the server, and so does an address of its own.
  if (routes?.isUplink || covered.every((address) => own.includes(address))) return [];
  const isRouted = routes?.networks.some((network) => addresses.every((address) => covers(network, address)));
  return [
    {
      cause: 'pod-subnet-overlaps',
      stops: isRouted ? 'cluster' : undefined,
      message: `The pod subnet ${range.subnet} overlaps the API server's address ${listed(covered)}. ${isRouted ? 'Since' : 'From'} the first pod${isRouted ? '' : ' on'}, the node sends the server's traffic to the bridge ${bridge.name}.`,
      evidence: [range.source],
      fix: `Give pods a subnet that no node or server lies in, in the network add-on's settings and the cluster's podSubnet. Then delete the bridge (ip link delete ${bridge.name}), and make the pods again.`,
    },
  ];
}

function sizeOf({ subnet, start, end, gateway }: AddressRange): { holds(address: string): boolean; size: number } {
  const { first, last } = spanOf(subnet);
  const [from, to] = [start ? numberOf(start) : first + 1, end ? numberOf(end) : last - 1];
  const router = gateway ? numberOf(gateway) : first + 1;
  const isIn = (address: number): boolean => address >= from && address <= to;
  return {
    holds: (address) => isIP(address) === 4 && isIn(numberOf(address)) && numberOf(address) !== router,
    size: to - from + 1 - Number(isIn(router)),
  };
}

export async function usedUpLeases({ host, get }: FactContext, settings: CniSettings): Promise<Problem[]> {
  const { ranges, leaseDirectory: directory } = settings;
  if (ranges.length === 0 || !directory.startsWith('/')) return [];
  const pools = ranges.map(sizeOf);
  const leases = host.list(directory).filter((name) => pools.some(({ holds }) => holds(name)));
  if (leases.length === 0 || leases.length < pools.reduce((sum, { size }) => sum + size, 0)) return [];
  const cri = await get(optional(criSocket));
  const question = cri && { ...cri, directory, leases: leases.slice(0, MOST_LEASES_ASKED) };
  const stale = question ? await get(optional(() => host.probe(staleLeases, question))) : undefined;
  const subnets = listed(ranges.map(({ subnet }) => subnet));
  const problem: Problem = {
    cause: 'pod-addresses-exhausted',
    message: `No further pod will get an address: all ${leases.length} of ${subnets} are leased in ${directory}.`,
    evidence: [{ path: directory }, ranges[0]?.source],
  };
  // Without stale leases the node is only full, and a lease comes free when a pod ends.
  if (!stale?.length) return [problem];
  const removed = stale.slice(0, MOST_REMOVED).map((lease) => `${directory}/${lease}`);
  const isAll = stale.length === leases.length && host.stat(`${directory}.old`).type === 'missing';
  return [
    {
      ...problem,
      ...STOPS_PODS,
      message: `${problem.message} The runtime has no pod for ${counted(stale.length, 'lease')}.`,
      fix: isAll
        ? { text: `Move ${directory} aside.`, steps: [move(directory, `${directory}.old`)] }
        : {
            text: `Remove the leases of pods that are gone${stale.length > MOST_REMOVED ? `, beginning with these ${MOST_REMOVED}` : ''}.`,
            steps: [run('rm', '-f', ...removed)],
          },
    },
  ];
}
