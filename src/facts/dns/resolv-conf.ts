import type { Evidence } from '../../model/evidence.ts';
import { isAddress } from './names.ts';

export interface NameServer {
  address: string;
  source?: Evidence;
  /** Why glibc passes over a line that Go reads. */
  hiddenFromGlibc?: 'carriage-return' | 'indent';
}

export interface ResolvConf {
  path: string;
  servers: NameServer[];
  /** Lines that are meant to name a server, and that no resolver takes. */
  lost: { source: Evidence; cause: 'byte-order-mark' | 'malformed' }[];
  /** Undefined means the domain of the host's name. */
  search?: string[];
  ndots: number;
  /** A program wrote it, and will write it again. */
  generated: boolean;
}

/** Both glibc and Go ask no more than these. */
export const MOST_SERVERS = 3;

/** Reads it as Go does, and notes where glibc is stricter. */
export function parseResolvConf(path: string, text: string): ResolvConf {
  const generated = /^[#;].{0,200}(?:generated|managed|do not edit)/im.test(text);
  const conf: ResolvConf = { path, servers: [], lost: [], ndots: 1, generated };
  for (const [index, line] of text.split('\n').entries()) {
    const [keyword = '', ...values] = line.match(/[^ \t\r]+/g) ?? [];
    const [address = ''] = values;
    const source = { path, line: index + 1, text: line.trim() };
    if (keyword === 'nameserver' && isAddress(address)) {
      const hiddenFromGlibc = line.includes(`${address}\r`) ? 'carriage-return' : indentOf(line);
      conf.servers.push({ address, source, hiddenFromGlibc });
    } else if (/^\uFEFF?name-?servers?\b/i.test(keyword)) {
      conf.lost.push({ source, cause: keyword.startsWith('\uFEFF') ? 'byte-order-mark' : 'malformed' });
    } else if (keyword === 'search' || keyword === 'domain') {
      conf.search = (keyword === 'domain' ? values.slice(0, 1) : values).filter((domain) => domain !== '.');
    } else if (keyword === 'options') {
      const ndots = values.findLast((option) => /^ndots:\d+$/.test(option));
      if (ndots) conf.ndots = Math.min(Number(ndots.slice('ndots:'.length)), 15);
    }
  }
  return conf;
}

function indentOf(line: string): 'indent' | undefined {
  return line.startsWith('nameserver') ? undefined : 'indent';
}

const MOST_SEARCH_DOMAINS = 32;

/** The names that a lookup of `name` tries, in order. */
export function searchOrder(name: string, search: readonly string[], ndots: number): string[] {
  if (name.endsWith('.')) return [name];
  const longer = search.slice(0, MOST_SEARCH_DOMAINS).map((domain) => `${name}.${domain}`);
  return name.split('.').length > ndots ? [name, ...longer] : [...longer, name];
}
