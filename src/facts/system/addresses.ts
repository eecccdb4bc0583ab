import type { Digest } from '../../host/host.ts';
import { isIP } from '../../model/address.ts';
import type { Fact } from '../fact.ts';
import { kernelFile } from './kernel-files.ts';

/** One spelling for each address. Like the kubelet, it reads `010` as ten, and a mapped IPv4 address as IPv4. */
export function canonicalAddress(text: string): string | undefined {
  const plain = text.replace(/(?<=^|\.)0+(?=\d)/g, '');
  if (isIP(plain) === 4) return plain;
  if (isIP(text) !== 6 || text.includes('%')) return undefined;
  const short = new URL(`http://[${text}]`).hostname.slice(1, -1);
  const mapped = /^::ffff:(\w+):(\w+)$/.exec(short)?.slice(1);
  return mapped ? Buffer.from(mapped.map((group) => group.padStart(4, '0')).join(''), 'hex').join('.') : short;
}

export function addressOfBytes(bytes: Buffer): string {
  if (bytes.length === 4) return bytes.join('.');
  return canonicalAddress(bytes.toString('hex').replace(/.{4}(?!$)/g, '$&:')) ?? '';
}

export const isV6 = (address: string): boolean => address.includes(':');
export const isWildcard = (address: string): boolean => address === '0.0.0.0' || address === '::';
export const isLoopback = (address: string): boolean => address.startsWith('127.') || address === '::1';

/** Unlike getifaddrs as Node offers it, these files also list the addresses of links that are down, as Go does. */
const assignedAddresses: Digest<4 | 6, string[]> = {
  id: 'assigned-addresses',
  compute(files, family) {
    if (family === 6) {
      const rows = kernelFile(files, '/proc/net/if_inet6').match(/^[0-9a-f]{32}/gm) ?? [];
      return rows.map((hex) => addressOfBytes(Buffer.from(hex, 'hex')));
    }
    const found = new Set<string>();
    let leaf = '';
    for (const line of kernelFile(files, '/proc/net/fib_trie').split('\n')) {
      if (line.includes('|-- ')) leaf = line.slice(line.indexOf('|-- ') + 4).trim();
      else if (line.includes('/32 host LOCAL')) found.add(leaf);
    }
    return [...found];
  },
};

const ipv4Addresses: Fact<string[]> = ({ host }) => host.digest(assignedAddresses, 4);

const ipv6Addresses: Fact<string[]> = ({ host }) =>
  host.live && host.stat('/proc/net/if_inet6').type === 'missing' ? [] : host.digest(assignedAddresses, 6);

export const addressesLike = (address: string): Fact<string[]> => (isV6(address) ? ipv6Addresses : ipv4Addresses);

const defaultRoute: Digest<undefined, boolean> = {
  id: 'default-route',
  compute: (files) =>
    /^\S+\s+0{8}\s(?:\s*\S+\s){5}\s*0{8}\s/m.test(kernelFile(files, '/proc/net/route')) ||
    // The kernel keeps an unreachable IPv6 default on lo.
    /^0{32} 00 (?!.* lo$)/m.test(files.read('/proc/net/ipv6_route').text ?? ''),
};

export const hasDefaultRoute: Fact<boolean> = ({ host }) => host.digest(defaultRoute, undefined);
