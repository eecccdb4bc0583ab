import { isIP } from '../../model/address.ts';
import { isLoopback } from '../dns/names.ts';

/** Whether Go's net/http goes straight to a host, given the value of NO_PROXY. */
export function bypassesProxy(noProxy: string, host: string, port: number): boolean {
  if (host === 'localhost' || (isIP(host) && isLoopback(host))) return true;
  return noProxy.split(',').some((entry) => entryMatches(entry.trim().toLowerCase(), host.toLowerCase(), port));
}

function entryMatches(entry: string, host: string, port: number): boolean {
  if (entry === '*') return true;
  const [, network = '', bits] = /^([^/]+)\/(\d{1,3})$/.exec(entry) ?? [];
  if (isIP(network)) return inNetwork(host, network, Number(bits));

  const [, bracketed, plain, entryPort] = /^(?:\[([^\]]*)\]|([^:]*)):([^:]*)$/.exec(entry) ?? [];
  const name = bracketed ?? plain ?? entry;
  if (name === '' || (entryPort && entryPort !== String(port))) return false;
  if (isIP(name)) return inNetwork(host, name, isIP(name) === 4 ? 32 : 128);
  if (isIP(host)) return false;
  const suffix = name.startsWith('*.') ? name.slice(1) : name;
  return suffix.startsWith('.') ? host.endsWith(suffix) : host === suffix || host.endsWith(`.${suffix}`);
}

export function inNetwork(address: string, network: string, bits: number): boolean {
  const family = isIP(network) === 4 ? 'ipv4' : 'ipv6';
  if (isIP(address) !== isIP(network) || bits > (family === 'ipv4' ? 32 : 128)) return false;
  // Loaded here, as most hosts have no proxy.
  const { BlockList } = process.getBuiltinModule('node:net');
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(address, family);
}
