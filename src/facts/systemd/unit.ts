import { posix } from 'node:path';
import { type Files, ifCaptured, ifSeen } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, type FactContext, factFamily, optional } from '../fact.ts';
import { parseUnitFile, type UnitFile, type UnitSetting } from '../syntax/unit-file.ts';
import { systemdHas } from './version.ts';

/** By priority. */
const SEARCH_PATH = [
  '/etc/systemd/system.control',
  '/run/systemd/system.control',
  '/run/systemd/transient',
  '/run/systemd/generator.early',
  '/etc/systemd/system',
  '/etc/systemd/system.attached',
  '/run/systemd/system',
  '/run/systemd/system.attached',
  '/run/systemd/generator',
  '/usr/local/lib/systemd/system',
  '/lib/systemd/system',
  '/usr/lib/systemd/system',
  '/run/systemd/generator.late',
];
const MOST_INCLUDES = 8;
export const USUAL_KUBELET_UNIT = 'kubelet.service';
export const SITE_DIRECTORY = '/etc/systemd/system';
const VENDOR_DIRECTORY = '/usr/lib/systemd/system';
/** The gate's own drop-in changes nothing about how the kubelet runs, so the facts are the same with and without it. */
const OWN_DROP_IN = /\/kubelet\.service\.d\/(?:90|zz)-kubelet-preflight\.conf$/;

export interface Unit {
  name: string;
  state: 'found' | 'masked' | 'missing';
  /** The unit file, the mask, or a link of that name that leads nowhere. */
  path?: string;
  /** The unit file and then its drop-ins, in the order in which they apply. */
  files: (UnitFile & { path: string })[];
  settings: UnitSetting[];
}

/** The directories of the search path that exist, each with the names in it. */
export const unitFolders: Fact<{ path: string; names: ReadonlySet<string> }[]> = ({ host }) => {
  const merged = ifCaptured(() => host.stat('/lib/systemd/system').realPath) === VENDOR_DIRECTORY;
  return SEARCH_PATH.filter((path) => !merged || path !== '/lib/systemd/system')
    .map((path) => ({ path, names: new Set(ifCaptured(() => host.list(path))) }))
    .filter(({ names }) => names.size > 0);
};

/** A unit as it lies on disk, which is what its next start after a reload uses. `name` has its suffix. */
export const unitNamed = factFamily(async ({ host, get }, name): Promise<Unit> => {
  const directories = await get(unitFolders);
  const within = (entry: string): string[] =>
    directories.filter(({ names }) => names.has(entry)).map(({ path }) => `${path}/${entry}`);
  const template = name.replace(/@.+\./, '@.');
  const candidates = [...new Set([name, template])]
    .flatMap(within)
    .map((path) => ({ path, text: host.read(path).text }));
  const fragment = candidates.find(({ text }) => text !== undefined);
  // This throws if the vendor's units were not captured, where absence proves nothing.
  if (!fragment) host.stat(`${VENDOR_DIRECTORY}/${name}`);
  if (fragment?.text === '') return { name, state: 'masked', path: fragment.path, files: [], settings: [] };

  const dropIns = dropInFiles(host, [
    ...[...new Set([...stemsOf(name), template]), ...((await get(aliases)).get(name) ?? [])].flatMap((stem) =>
      within(`${stem}.d`),
    ),
    ...within(`${name.split('.').at(-1)}.d`),
  ]);
  const files = [...(fragment ? [fragment.path] : []), ...dropIns.filter((path) => !OWN_DROP_IN.test(path))].map(
    (path) => ({
      path,
      ...readUnitFile(host, path, path === fragment?.path),
    }),
  );
  const path = (fragment ?? candidates[0])?.path;
  return { name, state: fragment ? 'found' : 'missing', path, files, settings: files.flatMap((file) => file.settings) };
});

/** Only the unit file itself may include others, and no more than a few. */
function readUnitFile(files: Files, path: string, mayInclude: boolean): UnitFile {
  let includesLeft = mayInclude ? MOST_INCLUDES : 0;
  return parseUnitFile(path, files.read(path).text ?? '', {
    joinsComments: () => systemdHas(files, 'dropsCommentsFirst') === false,
    include: (other) =>
      includesLeft-- > 0 && !systemdHas(files, 'refusesInclude')
        ? ifSeen(() => readUnitFile(files, posix.resolve(posix.dirname(path), other), false))
        : undefined,
  });
}

/** The other names of each unit, as `Alias=` leaves them. Only those that have drop-ins are of interest. */
const aliases: Fact<ReadonlyMap<string, string[]>> = async ({ host, get }) => {
  const directories = await get(unitFolders);
  const found = new Map<string, string[]>();
  for (const alias of directories.find(({ path }) => path === SITE_DIRECTORY)?.names ?? []) {
    if (!alias.endsWith('.service') || !directories.some(({ names }) => names.has(`${alias}.d`))) continue;
    const unit = (await get(optional(() => host.readLink(`${SITE_DIRECTORY}/${alias}`))))?.split('/').at(-1);
    if (unit && unit !== alias) found.set(unit, [...(found.get(unit) ?? []), alias]);
  }
  return found;
};

/** `cri-docker.service` also takes the drop-ins of `cri-.service`. */
function stemsOf(name: string): string[] {
  const suffix = name.slice(name.lastIndexOf('.'));
  return [name, ...[...name.matchAll(/-/g)].map(({ index }) => name.slice(0, index + 1) + suffix).reverse()];
}

/** The `*.conf` files of `directories`, sorted by name. Of equal names, the one in the first directory counts. */
export function dropInFiles(files: Files, directories: readonly string[]): string[] {
  const byName = new Map<string, string>();
  for (const directory of directories.toReversed()) {
    for (const name of ifCaptured(() => files.list(directory)) ?? []) {
      if (name.endsWith('.conf') && !name.startsWith('.')) byName.set(name, `${directory}/${name}`);
    }
  }
  return [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, path]) => path);
}

/** The assignments of a list setting that are in force: an empty one resets the list. */
export function listSetting(settings: readonly UnitSetting[], section: string, key: string): UnitSetting[] {
  const all = settings.filter((setting) => setting.section === section && setting.key === key);
  return all.slice(all.findLastIndex((setting) => setting.value === '') + 1);
}

export function lastSetting(settings: readonly UnitSetting[], section: string, key: string): UnitSetting | undefined {
  return listSetting(settings, section, key).at(-1);
}

export function wordsOf({ value }: UnitSetting): string[] {
  return value.match(/\S+/g) ?? [];
}

export function isOn(setting: UnitSetting | undefined): boolean {
  return /^(?:1|y|yes|t|true|on)$/i.test(setting?.value ?? '');
}

export interface Dependency {
  kind: string;
  name: string;
  source: Evidence;
}

/** The kinds that start the other unit. */
export const PULLS_IN = ['Requires', 'BindsTo', 'Wants', 'Upholds'];
const DEPENDENCY_KINDS = [...PULLS_IN, 'Requisite', 'After', 'Before'];

/** What a unit's own files and its `.wants`, `.requires` and `.upholds` directories name. */
export const dependenciesOf = factFamily(async ({ host, get }, name): Promise<Dependency[]> => {
  const { settings } = await get(unitNamed(name));
  const written = settings
    .filter(({ section, key }) => section === 'Unit' && DEPENDENCY_KINDS.includes(key))
    .flatMap((setting) =>
      wordsOf(setting).map((other) => ({ kind: setting.key, name: other, source: setting.source })),
    );
  const linked = (await get(unitFolders)).flatMap(({ path, names }) =>
    ['Requires', 'Wants', 'Upholds'].flatMap((kind) => {
      const directory = `${name}.${kind.toLowerCase()}`;
      if (!names.has(directory)) return [];
      return host
        .list(`${path}/${directory}`)
        .map((other) => ({ kind, name: other, source: { path: `${path}/${directory}/${other}` } }));
    }),
  );
  return [...written, ...linked];
});

/** Whether `name` starts only after `other`. Either unit may say so. */
export async function waitsFor({ get }: FactContext, name: string, other: string): Promise<boolean> {
  const says = async (unit: string, kind: string, target: string): Promise<boolean> =>
    (await get(dependenciesOf(unit))).some((one) => one.kind === kind && one.name === target);
  return (await says(name, 'After', other)) || says(other, 'Before', name);
}

const BOOT_TARGETS = ['sysinit.target', 'basic.target', 'multi-user.target', 'graphical.target', 'default.target'];

/**
 * The units that `systemctl enable` has linked, those that the site's targets and the drop-ins of the boot's targets pull
 * in, and the services that path and timer units among them start.
 */
export const enabledUnits: Fact<ReadonlySet<string>> = async ({ host, get }) => {
  const directories = await get(unitFolders);
  const links = directories.flatMap(({ path, names }) =>
    [...names].filter((name) => /\.(?:wants|requires|upholds)$/.test(name)).map((name) => `${path}/${name}`),
  );
  const list = (path: string): string[] =>
    path.endsWith('.upholds') ? (ifSeen(() => host.list(path)) ?? []) : host.list(path);
  const enabled = new Set(links.flatMap(list));
  // A distribution's own units use links, so only those that were added to are read.
  const isChanged = (name: string): boolean =>
    directories.some(({ path, names }) => names.has(`${name}.d`) || (path === SITE_DIRECTORY && names.has(name)));
  const started = new Set([...BOOT_TARGETS, ...enabled]);
  for (const name of started) {
    if (!/\.(?:target|path|timer)$/.test(name)) continue;
    const settings = (isChanged(name) && (await get(optional(unitNamed(name))))?.settings) || [];
    const pulled = settings.filter(({ section, key }) => section === 'Unit' && PULLS_IN.includes(key)).flatMap(wordsOf);
    const triggered = settings.findLast(({ key }) => key === 'Unit')?.value ?? name.replace(/\w+$/, 'service');
    for (const other of name.endsWith('.target') ? pulled : [...pulled, triggered]) {
      started.add(other);
      enabled.add(other);
    }
  }
  return enabled;
};
