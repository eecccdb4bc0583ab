import { isIP } from '../../../model/address.ts';
import { fitsInteger, parseBool, parseDuration, parseInteger, parseQuantity } from '../../syntax/go-values.ts';
import type { FlagType } from '../tables/flags.ts';
import { isTaint, TAINT_EFFECTS, type Taint } from './names.ts';

export interface MemoryReservation {
  numaNode?: number;
  limits?: Record<string, string | number>;
}

interface ValueSyntax {
  /** Completes "it takes ...". */
  takes: string;
  /** The value as the config file would hold it, with a Map for a map. Undefined if the kubelet refuses it. */
  read(text: string): unknown;
}

function integer(type: string, text: string): number | undefined {
  const value = parseInteger(text);
  return fitsInteger(value, type) ? value : undefined;
}

function pairs<T>(
  items: string[],
  separator: string,
  read: (text: string) => T | undefined,
): Map<string, T> | undefined {
  const entries = new Map<string, T>();
  for (const item of items) {
    const at = item.indexOf(separator);
    const value = at === -1 ? undefined : read(item.slice(at + 1).trim());
    if (value === undefined) return undefined;
    entries.set(item.slice(0, at).trim(), value);
  }
  return entries;
}

function commaSeparated(text: string): string[] {
  return text.split(',').filter((item) => item !== '');
}

/** A list flag is one line of CSV, so a field may be in double quotes, and a CR at the end is dropped. */
function list(text: string): string[] | undefined {
  if (text === '') return [];
  const line = `${text.split('\n')[0]?.replace(/\r$/, '')},`;
  const fields = [...line.matchAll(/(?:"((?:[^"]|"")*)"|([^",]*)),/gy)];
  if (fields.reduce((length, [field]) => length + field.length, 0) < line.length) return undefined;
  return fields.map(([, quoted, plain = '']) => quoted?.replaceAll('""', '"') ?? plain);
}

function taints(text: string): Taint[] | undefined {
  const added: Taint[] = [];
  for (const item of text === '' ? [] : text.split(',')) {
    const [, key, value, effect] = /^([^=:]*)(?:(?:=([^=:]*))?:([^:]+))?$/.exec(item.replace(/-$/, '')) ?? [];
    if (!isTaint({ key, value, effect })) return undefined;
    if (item.endsWith('-')) continue;
    if (!effect) return undefined;
    added.push({ key, value, effect });
  }
  return added;
}

export function isMemoryResource(name: string): boolean {
  return name === 'memory' || name.startsWith('hugepages-');
}

function memory(text: string): MemoryReservation[] | undefined {
  const reservations: MemoryReservation[] = [];
  for (const item of text === '' ? [] : text.split(';')) {
    const [, node, amounts = ''] = /^([+-]?\d+):(\S+)$/.exec(item) ?? [];
    const limits = pairs(amounts.split(','), '=', (amount) =>
      parseQuantity(amount) === undefined ? undefined : amount,
    );
    if (!limits || ![...limits.keys()].every(isMemoryResource)) return undefined;
    reservations.push({ numaNode: Number(node), limits: Object.fromEntries(limits) });
  }
  return reservations;
}

/** The kubelet tolerates leading zeros in IPv4, and refuses an IPv6 zone. */
export function isAddress(text: string): boolean {
  return !text.includes('%') && (isIP(text) || isIP(text.replace(/(?<=^|\.)0+(?=\d)/g, ''))) !== 0;
}

export const VALUE_SYNTAX: Readonly<Record<FlagType, ValueSyntax>> = {
  string: { takes: 'text', read: (text) => text },
  bool: { takes: 'true or false', read: parseBool },
  version: {
    takes: 'true, false or raw',
    read: (text) => parseBool(text) ?? (/^(?:raw|v\d.*)$/.test(text) ? text : undefined),
  },
  int32: { takes: 'a whole number', read: (text) => integer('int32', text) },
  int64: { takes: 'a whole number', read: (text) => integer('int64', text) },
  level: { takes: 'a whole number', read: (text) => (/^[+-]?\d{1,10}$/.test(text) ? Number(text) : undefined) },
  duration: {
    takes: 'a duration with a unit, such as 30s, 5m or 1h',
    read: (text) => (parseDuration(text) === undefined ? undefined : text),
  },
  quantity: {
    takes: 'a quantity such as 512Ki',
    read: (text) => (parseQuantity(text) === undefined ? undefined : text),
  },
  ip: { takes: 'an IP address', read: (text) => (text === '' || isAddress(text) ? text : undefined) },
  list: { takes: 'a comma-separated list with no stray quotes', read: list },
  pair: { takes: 'one key=value pair', read: (text) => pairs([text], '=', String) },
  pairs: { takes: 'comma-separated key=value pairs', read: (text) => pairs(commaSeparated(text), '=', String) },
  labels: {
    takes: 'labels',
    read: (text) =>
      pairs(
        commaSeparated(text).map((item) => (item.includes('=') ? item : `${item}=`)),
        '=',
        String,
      ),
  },
  modules: {
    takes: 'comma-separated pattern=level pairs',
    read: (text) => (commaSeparated(text).every((item) => /^[^=]+=\d+$/.test(item)) ? text : undefined),
  },
  headers: { takes: 'comma-separated name:value pairs', read: (text) => pairs(commaSeparated(text), ':', () => []) },
  thresholds: {
    takes: 'comma-separated thresholds such as memory.available<100Mi',
    read: (text) => pairs(commaSeparated(text), '<', String),
  },
  gates: {
    takes: 'comma-separated Name=true or Name=false pairs',
    read: (text) => pairs(commaSeparated(text), '=', parseBool),
  },
  taints: {
    takes: `taints of the form key=value:effect, where the effect is one of ${TAINT_EFFECTS.join(', ')}`,
    read: taints,
  },
  memory: { takes: 'reservations such as 0:memory=1Gi', read: memory },
};
