import { Broken, CannotLook, NotApplicable } from '../../model/errors.ts';
import { place, type Sourced } from '../../model/evidence.ts';
import type { Version } from '../../model/version.ts';
import type { AwaitedDropIn } from './awaited-drop-in.ts';
import type { ConfigFile } from './config-file.ts';
import type { CommandLine, Flag } from './syntax/command-line.ts';
import type { Item } from './syntax/go-yaml.ts';
import { CHANGED_DEFAULTS, DEFAULT_EVICTION_HARD, FIELDS, FLAG_ONLY_DEFAULTS, POINTER_SINCE } from './tables/fields.ts';
import { certainIn, possibleIn, SINCE } from './tables/releases.ts';

export interface Setting<T> extends Sourced<T> {
  /** The variables that were put into a flag's value. */
  variables?: Flag['variables'];
  /** How it is spelt where it was set: `--max-pods` or `maxPods`. */
  name: string;
}

export type Entries<T = string> = ReadonlyMap<string, Setting<T>>;

/** The readers throw Broken for a value that the kubelet refuses, and another gap for one that is set at run time. */
export interface Values {
  /** A field by its dotted path. A map is a plain object. The value is undefined if it is unset and FIELDS gives no default. */
  get<T>(key: string): Setting<T>;
  /** A field that is a map, with the origin of each entry. */
  map<T = string>(key: string): Entries<T>;
  /** The fields that a file or flag sets. */
  entries(): [string, Setting<unknown>][];
}

type Store = Map<string, Setting<unknown>>;

/** Defaults, then --config, then --config-dir, then flags. */
export function layerValues(
  line: CommandLine,
  files: readonly ConfigFile[],
  version: Version | undefined,
  awaited?: AwaitedDropIn,
): Values {
  const store = defaults(
    version,
    files.some((file) => !file.dropIn),
  );
  const spoilt = new Map<string, Error>();
  const isMerged = mergesConfig(line, version);
  for (const file of files) {
    applyFile(store, file, version);
    // Merging leaves an empty list out.
    for (const [key, { value }] of isMerged && !file.dropIn ? file.fields : [])
      if (Array.isArray(value) && value.length === 0) store.set(key, defaultOf(key, version));
    for (const key of file.fields.keys()) spoilt.delete(key);
    for (const { field } of file.wrongTypes) {
      spoilt.set(
        field.replace(/\[\].*/, ''),
        new Broken('kubelet-config', `${field} has the wrong type in ${file.path}`),
      );
    }
  }
  for (const key of awaited?.fields ?? []) {
    if (!awaited || spoilt.has(key) || line.flags.some(({ spec }) => spec?.key === key)) continue;
    spoilt.set(key, new NotApplicable(`${key} is only written as the kubelet starts (${place(awaited.writer)})`));
  }
  applyFlags(store, spoilt, line, version);

  const stored = <T>(key: string): Setting<T> => {
    const fault = spoilt.get(key) ?? spoilt.get(key.replace(/\.\w+$/, '')) ?? spoilt.get(key.replace(/\..*/, ''));
    if (fault) throw fault;
    return (store.get(key) ?? { name: key, value: undefined }) as Setting<T>;
  };
  const get = <T>(key: string): Setting<T> => withPlainValue(stored(key)) as Setting<T>;
  return {
    get,
    map: <T>(key: string): Entries<T> => stored<Entries<T> | undefined>(key).value ?? new Map(),
    // The headers for staticPodURL are often credentials.
    entries: () =>
      [...store].flatMap(([key, setting]) =>
        setting.source && !spoilt.has(key) && key !== 'staticPodURLHeader' ? [[key, withPlainValue(setting)]] : [],
      ),
  };
}

/** With --config-dir, even an empty one, the main file is written out again and gets its defaults once more. */
export function mergesConfig({ flags }: CommandLine, version: Version | undefined): boolean {
  return (
    flags.some(({ name, text }) => name === 'config-dir' && text) && certainIn({ since: SINCE.strictDropIns }, version)
  );
}

function withPlainValue(setting: Setting<unknown>): Setting<unknown> {
  const { value } = setting;
  return value instanceof Map
    ? { ...setting, value: Object.fromEntries([...value].map(([key, entry]) => [key, entry.value])) }
    : setting;
}

function defaultEviction(): Store {
  return new Map(
    Object.entries(DEFAULT_EVICTION_HARD).map(([signal, value]) => [signal, { name: 'evictionHard', value }]),
  );
}

function defaultOf(key: string, version: Version | undefined): Setting<unknown> {
  const [spec, changed] = [FIELDS.get(key), CHANGED_DEFAULTS.get(key)];
  if (changed && certainIn(changed, version)) return { name: key, value: changed.default };
  const value = spec && possibleIn(spec, version) ? spec.default : undefined;
  return { name: key, value: key === 'evictionHard' ? defaultEviction() : value };
}

function defaults(version: Version | undefined, hasConfig: boolean): Store {
  const store: Store = new Map([...FIELDS.keys()].map((key) => [key, defaultOf(key, version)]));
  for (const [key, value] of hasConfig ? [] : FLAG_ONLY_DEFAULTS) store.set(key, { name: key, value });
  return store;
}

function plain({ value }: Item): unknown {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [key, plain(item) ?? undefined]));
  return Array.isArray(value) ? value.map(plain) : value;
}

function applyFile(store: Store, { fields, dropIn }: ConfigFile, version: Version | undefined): void {
  for (const [key, item] of fields) {
    const { value, source } = item;
    const type = FIELDS.get(key)?.type ?? '';
    const isPointer = type.startsWith('*') && possibleIn({ since: POINTER_SINCE.get(key) }, version);
    const isZero = !isPointer && (value === '' || value === 0 || (type === 'duration' && !/[1-9]/.test(String(value))));
    const fillsZeros = !dropIn || possibleIn({ since: SINCE.strictDropIns }, version);
    if (value === null || (isZero && fillsZeros && FIELDS.get(key)?.default)) {
      for (const field of FIELDS.keys()) {
        if (field === key || field.startsWith(`${key}.`)) store.set(field, defaultOf(field, version));
      }
    } else if (value instanceof Map) {
      const entries = (dropIn && (store.get(key)?.value as Store | undefined)) || new Map();
      for (const [name, entry] of value) {
        const zero = type.endsWith('bool') ? false : '';
        if (entry.value === null && dropIn) entries.delete(name);
        else entries.set(name, { name: key, value: plain(entry) ?? zero, source: entry.source });
      }
      store.set(key, { name: key, value: entries, source });
    } else {
      const items = Array.isArray(value) && value.map((one) => plain(one) ?? (type === '[]object' ? {} : ''));
      store.set(key, { name: key, value: items || value, source });
    }
  }
  if (!dropIn) deriveDefaults(store);
}

/** These two follow the main file alone: drop-ins and flags come too late to change them. */
function deriveDefaults(store: Store): void {
  if (Number(store.get('maxParallelImagePulls')?.value) > 1 && !store.get('serializeImagePulls')?.source) {
    store.set('serializeImagePulls', { name: 'serializeImagePulls', value: false });
  }
  const eviction = store.get('evictionHard');
  if (eviction && store.get('mergeDefaultEvictionSettings')?.value) {
    eviction.value = new Map([...defaultEviction(), ...(eviction.value as Store)]);
  }
}

function applyFlags(store: Store, spoilt: Map<string, Error>, line: CommandLine, version: Version | undefined): void {
  const repeated = new Set<string>();
  for (const flag of line.flags) {
    const key = flag.spec?.key;
    if (!flag.spec || !key || !possibleIn(flag.spec, version)) continue;
    if (flag.opaque) {
      spoilt.set(key, onlyAtRunTime(flag));
    } else if (flag.value === undefined) {
      spoilt.set(key, new Broken('kubelet-flags', `${flag.written} has a value that the kubelet refuses`));
    } else if (flag.text !== '' || flag.spec.type !== 'ip') {
      // A repeated list or map flag adds to itself. Only gates also keep what the files set.
      const adds = repeated.has(key) ? flag.spec.type !== 'taints' : flag.spec.type === 'gates';
      store.set(key, {
        name: `--${flag.name}`,
        value: combined(flag, adds ? store.get(key)?.value : undefined),
        source: flag.source,
        variables: flag.variables,
      });
      repeated.add(key);
    }
  }
  for (const { lostBy } of line.strays) {
    const key = lostBy?.spec?.key;
    if (key) spoilt.set(key, new Broken('kubelet-flags', `${lostBy.written} needs "=" before its value`));
  }
}

export function onlyAtRunTime({ written, source }: Flag): CannotLook {
  return new CannotLook(`the value of ${written} is only known at run time (${place(source)})`);
}

function combined({ name, value, source, variables }: Flag, earlier: unknown): unknown {
  if (Array.isArray(value)) return Array.isArray(earlier) ? earlier.concat(value) : value;
  if (!(value instanceof Map)) return value;
  const entries: Store = earlier instanceof Map ? earlier : new Map();
  for (const [key, entry] of value) entries.set(key, { name: `--${name}`, value: entry, source, variables });
  return entries;
}
