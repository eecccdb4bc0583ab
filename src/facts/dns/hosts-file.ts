import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { isAddress, plainName } from './names.ts';

export const HOSTS_FILE = '/etc/hosts';

export interface HostsEntry {
  /** None if the line does not start with an address, which makes resolvers pass over it. */
  address?: string;
  source: Evidence;
}

const MOST_ENTRIES = 20;

/** The lines of the hosts file that hold a name. It is a digest because the file lists a whole site. */
export const hostsEntries: Digest<string, HostsEntry[]> = {
  id: 'hosts-entries',
  compute: (files, name) => findHostsEntries(files.read(HOSTS_FILE).text ?? '', name),
};

export function findHostsEntries(text: string, name: string): HostsEntry[] {
  const wanted = plainName(name);
  const entries = text.split('\n').flatMap((line, index) => {
    const words = line.split('#')[0]?.match(/[^ \t\r]+/g) ?? [];
    if (!words.some((word) => plainName(word) === wanted)) return [];
    const address = words.slice(0, 1).find(isAddress);
    return [{ address, source: { path: HOSTS_FILE, line: index + 1, text: line.trim() } }];
  });
  return entries.slice(0, MOST_ENTRIES);
}
