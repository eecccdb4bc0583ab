import type { Sourced } from '../../../model/evidence.ts';
import { at, type ConfigNode, entriesOf, merged, table, textsOf } from '../syntax/node.ts';
import { type ConfigFile, spellingOf } from './files.ts';
import { longId, PLUGINS, type Traits } from './releases.ts';
import { CRI_SERVER } from './schema.ts';

/** What the files add up to. */
export interface Plugins {
  /** The version by which plugin names are read. */
  configVersion: Sourced<number>;
  /** The table of the 1.x CRI plugin still counts: as it is on 1.x, or by migration. */
  readsOldCri: boolean;
  /** By long id. */
  tables: Map<string, ConfigNode>;
  /** Long ids. */
  disabled: Required<Sourced<string>>[];
}

export function pluginTables(file: ConfigFile, traits: Traits): [string, ConfigNode][] {
  return entriesOf(at(file.root, ['plugins'], spellingOf(traits)));
}

export function disabledPlugins(file: ConfigFile, traits: Traits): Required<Sourced<string>>[] {
  return textsOf(at(file.root, ['disabled_plugins'], spellingOf(traits)));
}

export function combinePlugins(files: readonly ConfigFile[], traits: Traits): Plugins {
  return (traits.secondGeneration ? mergeDeeply : replaceWhole)(files, traits);
}

/** 1.x: a later file's table replaces the plugin's whole table, and names of the other version's form are not found. */
function replaceWhole(files: readonly ConfigFile[], traits: Traits): Plugins {
  const configVersion = files.findLast(({ version }) => version.value !== 0)?.version ?? { value: 1 };
  const counts = (name: string): boolean => name.includes('.') === configVersion.value > 1;
  const named = files.flatMap((file) => pluginTables(file, traits)).filter(([name]) => counts(name));
  const disabled = files.flatMap((file) => disabledPlugins(file, traits)).filter(({ value }) => counts(value));
  return {
    configVersion,
    readsOldCri: true,
    tables: new Map(named.map(([name, node]) => [longId(name), node])),
    disabled: disabled.map((one) => ({ ...one, value: longId(one.value) })),
  };
}

/** Before 2.3 a version 1 file has its names lengthened and then passes for current, so its CRI table is not migrated. */
function mergeDeeply(files: readonly ConfigFile[], traits: Traits): Plugins {
  const stated = (traits.migratesEachFile ? files.slice(0, 1) : files).findLast(({ version }) => version.value > 1);
  const configVersion = stated?.version ?? { value: 3 };
  const idIn = (file: ConfigFile, name: string): string => (file.version.value < 2 ? longId(name) : name);
  const layers = files.map((file) => {
    const own = table(
      file.root.source,
      pluginTables(file, traits).map(([name, node]) => [idIn(file, name), node]),
    );
    return traits.migratesEachFile && file.version.value < 4 ? migrated(own) : own;
  });
  const readsOldCri = configVersion.value < (traits.migratesEachFile ? 4 : 3);
  const all = merged(layers);
  return {
    configVersion,
    readsOldCri,
    tables: new Map(entriesOf(readsOldCri && !traits.migratesEachFile ? migrated(all) : all)),
    disabled: files.flatMap((file) =>
      disabledPlugins(file, traits).map((one) => ({ ...one, value: idIn(file, one.value) })),
    ),
  };
}

const IMAGE_KEYS =
  'registry image_decryption max_concurrent_downloads image_pull_progress_timeout image_pull_with_sync_fs stats_collect_period'.split(
    ' ',
  );
const SNAPSHOT_KEYS = ['snapshotter', 'disable_snapshot_annotations', 'discard_unpacked_layers'];

/** Splits the old CRI table in three. Where both say something, the new runtime table wins, and the new images table loses. */
function migrated(plugins: ConfigNode): ConfigNode {
  const old = at(plugins, [PLUGINS.cri]);
  if (!old?.entries) return plugins;
  const pick = (node: ConfigNode | undefined, wanted: (key: string) => boolean): [string, ConfigNode][] =>
    entriesOf(node).filter(([key]) => wanted(key));
  const joined = (...parts: [string, ConfigNode][][]): ConfigNode => table(old.source, parts.flat());
  const [runtime, images, containerd] = [
    at(plugins, [PLUGINS.runtime]),
    at(plugins, [PLUGINS.images]),
    at(old, ['containerd']),
  ];

  const moved = (key: string): boolean => IMAGE_KEYS.includes(key) || CRI_SERVER.has(key) || key === 'sandbox_image';
  const inner = (name: string): [string, ConfigNode][] => {
    const kept = pick(at(old, [name]), (key) => !SNAPSHOT_KEYS.includes(key));
    return at(old, [name])?.entries ? [[name, joined(kept, entriesOf(at(runtime, [name])))]] : [];
  };
  const sandbox = pick(old, (key) => key === 'sandbox_image').map(([, node]): [string, ConfigNode] => [
    'pinned_images',
    joined(entriesOf(at(images, ['pinned_images'])), [['sandbox', node]]),
  ]);
  // containerd leaves the snapshotter behind unless the table also has runtimes.
  const snapshots = at(containerd, ['runtimes']) ? pick(containerd, (key) => SNAPSHOT_KEYS.includes(key)) : [];
  return joined(entriesOf(plugins), [
    [
      PLUGINS.runtime,
      joined(
        pick(old, (key) => !moved(key)),
        entriesOf(runtime),
        inner('containerd'),
        inner('cni'),
      ),
    ],
    [
      PLUGINS.images,
      joined(
        entriesOf(images),
        sandbox,
        pick(old, (key) => IMAGE_KEYS.includes(key)),
        snapshots,
      ),
    ],
    [PLUGINS.cri, joined(pick(old, (key) => CRI_SERVER.has(key)))],
  ]);
}
