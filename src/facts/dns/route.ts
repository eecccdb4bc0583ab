import { reachedSources } from '../system/nsswitch.ts';
import { isWithin } from './names.ts';
import { isStub, type Resolver, serversInUse } from './resolver.ts';

/** Where a lookup of one name goes. */
export interface Route {
  /** The hosts file is read at all, and before any name server is asked. */
  readsHosts: boolean;
  hostsFirst: boolean;
  /** The servers of /etc/resolv.conf are asked. */
  dns: boolean;
  /** systemd-resolved is asked through its nsswitch module. */
  resolve: boolean;
  /** systemd-resolved is asked, by its module or on 127.0.0.53, and nothing else is. */
  onlyResolved: boolean;
  /** Sources that we cannot judge from files, such as `sss`. */
  others: string[];
}

/** These know only the host's own names and those of its containers. */
const OWN_NAMES = ['myhostname', 'mymachines'];

export function routeOf(setup: Resolver, name: string): Route {
  const { order, resolved } = setup;
  const multicast = isWithin(name, 'local') && name.split('.').length === 2;
  const reached = reachedSources(order, (source) => {
    if (source === 'resolve') return resolved.expected && !resolved.mask;
    return source.startsWith('mdns') ? multicast : !OWN_NAMES.includes(source);
  });
  const [dns, resolve] = [reached.includes('dns'), reached.includes('resolve')];
  const servers = serversInUse(setup);
  return {
    // systemd-resolved reads the hosts file too.
    readsHosts: reached.includes('files') || resolve,
    hostsFirst: reached[0] === 'files' || reached[0] === 'resolve',
    dns,
    resolve,
    onlyResolved: dns ? servers.length > 0 && servers.every(isStub) : resolve,
    others: reached.filter((source) => !['files', 'dns', 'resolve'].includes(source)),
  };
}

/** Go's own resolver reads lines that glibc passes over. */
export function glibcSeesNoServer({ conf: { servers } }: Resolver, { dns }: Route): boolean {
  return dns && servers.length > 0 && servers.every((server) => server.hiddenFromGlibc);
}
