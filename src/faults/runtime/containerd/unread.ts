import type { ConfigFile } from '../../../facts/runtime/containerd/files.ts';
import type { LoadedConfig } from '../../../facts/runtime/containerd/loaded.ts';
import { pluginTables } from '../../../facts/runtime/containerd/plugins.ts';
import { longId, PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { CRI_SERVER } from '../../../facts/runtime/containerd/schema.ts';
import { dotted, entriesOf } from '../../../facts/runtime/syntax/node.ts';
import { place } from '../../../model/evidence.ts';

export interface UnreadTable {
  /** Completes "containerd ignores it, because ...". */
  reason: string;
  fix: string;
  /** Stating version = 2 at the top of the main file may be all that is needed. */
  needsVersion?: boolean;
  /** A later file's table takes its place. */
  isReplaced?: boolean;
}

/** Why containerd does not read the table that `file` has for the plugin `name`. Undefined if it does. */
export function whyUnread(loaded: LoadedConfig, file: ConfigFile, name: string): UnreadTable | undefined {
  return (loaded.traits.secondGeneration ? unreadBySecond : unreadByFirst)(loaded, file, name);
}

function unreadByFirst(loaded: LoadedConfig, file: ConfigFile, name: string): UnreadTable | undefined {
  const { configVersion, main, files, traits } = loaded;
  if (name === PLUGINS.runtime || name === PLUGINS.images) {
    return {
      reason: `only containerd 2 knows the plugin "${name}"`,
      fix: `Move its settings under [${dotted(['plugins', PLUGINS.cri])}], in a file with version = 2.`,
    };
  }
  if (configVersion.value < 2 && name.includes('.')) {
    const cause = configVersion.source
      ? `${place(configVersion.source)} says version = 1`
      : `${main.value} has no version line`;
    return {
      reason: `${cause}, and a version 1 config knows plugins only by short names such as plugins.cri`,
      fix: configVersion.source
        ? `Set version = 2 in ${place(configVersion.source)}.`
        : `Put version = 2 at the top of ${main.value}.`,
      needsVersion: true,
    };
  }
  const winner = files.findLast((other) => pluginTables(other, traits).some(([one]) => one === name));
  if (!winner || winner === file) return undefined;
  return {
    reason: `the import ${winner.path} has a table for the same plugin, which on containerd 1.x replaces this one whole`,
    fix: `Keep all of that plugin's settings in one file: merge the tables of ${winner.path} into those of ${file.path}, and remove them from the import.`,
    isReplaced: true,
  };
}

function unreadBySecond(loaded: LoadedConfig, file: ConfigFile, name: string): UnreadTable | undefined {
  const { configVersion, readsOldCri, traits, main } = loaded;
  if (file.version.value > 1 && !name.includes('.')) {
    return {
      reason: `a version ${file.version.value} config knows plugins only by their full ids`,
      fix:
        name === 'io'
          ? 'Put the whole plugin id in quotes.'
          : `Move its settings under [${dotted(['plugins', name === 'cri' && !readsOldCri ? PLUGINS.runtime : longId(name)])}].`,
    };
  }
  const isMigrated = traits.migratesEachFile ? file.version.value < 4 : readsOldCri;
  if (longId(name) !== PLUGINS.cri || isMigrated) return undefined;
  const own = pluginTables(file, traits).find(([one]) => one === name)?.[1];
  if (entriesOf(own).every(([key]) => CRI_SERVER.has(key))) return undefined;
  const cause = configVersion.source
    ? `${place(configVersion.source)} says version = ${configVersion.value}`
    : `${main.value} does not say version = 2, so containerd 2 does not migrate it`;
  return {
    reason: `${cause}, and these settings now belong to "${PLUGINS.runtime}" and "${PLUGINS.images}"`,
    fix: `Move the runtime and CNI settings under [${dotted(['plugins', PLUGINS.runtime])}], and those of images under [${dotted(['plugins', PLUGINS.images])}].`,
    needsVersion: true,
  };
}
