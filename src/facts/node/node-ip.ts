import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { addressesLike, canonicalAddress, isLoopback, isWildcard } from '../system/addresses.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { nodeName } from './node-name.ts';
import { thisNode } from './this-node.ts';

export interface NodeIp {
  address: string;
  /** The host's addresses of the same family, where they could be seen. */
  assigned?: string[];
}

export interface NodeIpFlag {
  text: string;
  source?: Evidence;
  addresses: NodeIp[];
  /** The parts that are no address, which the kubelet drops. */
  unparsed: string[];
}

export const nodeIpFlag: Fact<NodeIpFlag> = async ({ get }) => {
  const { value: text = '', source } = (await get(thisNode)).kubelet.flag('node-ip') ?? {};
  const parts = text === '' ? [] : text.split(',').map((part) => part.trim());
  const addresses = await Promise.all(
    parts
      .flatMap((part) => canonicalAddress(part) ?? [])
      .map(async (address) => ({
        address,
        assigned: isWildcard(address) ? undefined : await get(optional(addressesLike(address))),
      })),
  );
  return { text, source, addresses, unparsed: parts.filter((part) => !canonicalAddress(part)) };
};

/** The address that the node's name gives without DNS, which the kubelet prefers to that of the default route. */
export const addressOfName: Fact<string | undefined> = async ({ host, get }) => {
  const { name } = await get(nodeName);
  const listed = optionalLines(host, '/etc/hosts')
    .map(({ text }) => text.replace(/#.*/, '').toLowerCase().split(/\s+/))
    .flatMap(([address = '', ...names]) => (names.includes(name) ? [address] : []));
  return [name, ...listed].map(canonicalAddress).find((address) => address && !isLoopback(address));
};
