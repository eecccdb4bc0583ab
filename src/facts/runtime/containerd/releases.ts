import { type Releases, type Version, type VersionRange, within } from '../../../model/version.ts';

/** How releases differ. */
const TRAITS = {
  /** Plugin tables merge deeply and over the defaults, CRI is three plugins, and old files are migrated. */
  secondGeneration: { since: '2.0' },
  /** Other releases take a key in any case. These take it as it is, all lower, all upper, or with a lower first letter. */
  fourSpellings: { since: '1.5', before: '2.0' },
  refusesNewerConfig: [{ since: '1.6.32', before: '1.7' }, { since: '1.7.17' }],
  /** Earlier releases match a relative pattern from their working directory. */
  globsBesideFile: [{ since: '1.6.29', before: '1.7' }, { since: '1.7.16' }],
  /** Earlier 2.x releases migrate once, after merging, by the last version that a file states. */
  migratesEachFile: { since: '2.3' },
  refusesNewerImport: { since: '2.3', before: '2.4' },
  defaultsConfigPath: { since: '2.2.0', before: '2.2.2' },
  hasBinDirs: { since: '2.1' },
  hasRuntimePath: { since: '1.6' },
  defaultsToLinuxV1: { before: '1.3' },
  /** Earlier releases take any plugin id of four parts. */
  wantsOwnPluginPrefix: { since: '1.7' },
  /** NRI, a snapshotter for each runtime, and privileged_without_host_devices_all_devices_allowed. */
  hasKeysOf17: { since: '1.7' },
  defaultsToShimV2: { since: '1.4' },
  reportsDriver: { since: '2.0' },
  /** A later release may have flags that we have not heard of. */
  flagsAreKnown: { before: '2.5' },
} satisfies Record<string, Releases>;

export type Traits = Readonly<Record<keyof typeof TRAITS, boolean>>;

export function traitsOf(version: Version): Traits {
  const rows = Object.entries<Releases>(TRAITS);
  return Object.fromEntries(rows.map(([name, releases]) => [name, within(version, releases)])) as Traits;
}

const NEWEST_CONFIG: readonly [VersionRange, number][] = [
  [{ before: '2.0' }, 2],
  [{ before: '2.3' }, 3],
  [{ before: '2.5' }, 4],
];

/** Undefined for a release that is newer than this table. */
export function newestConfigVersion(version: Version): number | undefined {
  return NEWEST_CONFIG.find(([range]) => within(version, range))?.[1];
}

export const PLUGINS = {
  cri: 'io.containerd.grpc.v1.cri',
  runtime: 'io.containerd.cri.v1.runtime',
  images: 'io.containerd.cri.v1.images',
  opt: 'io.containerd.internal.v1.opt',
  nri: 'io.containerd.nri.v1.nri',
  grpc: 'io.containerd.server.v1.grpc',
} as const;

const SHORT_NAMES = new Map([
  ['opt', PLUGINS.opt],
  ['linux', 'io.containerd.runtime.v1.linux'],
  ['cgroups', 'io.containerd.monitor.v1.cgroups'],
  ['scheduler', 'io.containerd.gc.v1.scheduler'],
  ['restart', 'io.containerd.internal.v1.restart'],
  ...['aufs', 'btrfs', 'devmapper', 'native', 'overlayfs', 'zfs'].map((name): [string, string] => [
    name,
    `io.containerd.snapshotter.v1.${name}`,
  ]),
]);

/** The id that a version 1 name stands for. */
export function longId(name: string): string {
  return name.includes('.') ? name : (SHORT_NAMES.get(name) ?? `io.containerd.grpc.v1.${name}`);
}
