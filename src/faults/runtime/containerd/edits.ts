import { unlessHidden } from '../../../facts/fact.ts';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import type { ConfigFile } from '../../../facts/runtime/containerd/files.ts';
import {
  isLegacyDefault,
  LINUX_V1,
  type LoadedConfig,
  RUNC_V2,
  readContainerd,
  systemdCgroup,
  usesRunc,
} from '../../../facts/runtime/containerd/loaded.ts';
import { disabledPlugins, pluginTables } from '../../../facts/runtime/containerd/plugins.ts';
import { PLUGINS, type Traits } from '../../../facts/runtime/containerd/releases.ts';
import { dotted, type Scalar } from '../../../facts/runtime/syntax/node.ts';
import { isEdit } from '../../../fix/order.ts';
import { place } from '../../../model/evidence.ts';
import { type Fix, restart } from '../../../model/fix.ts';
import { TomlDraft } from '../toml-draft.ts';

/** Where a plugin's settings count: the file, and the keys of its table there. */
export function placeOf(loaded: LoadedConfig, plugin: 'runtime' | 'opt'): { path: string; keys: string[] } {
  const { traits, files, main } = loaded;
  const id = tableName(loaded, plugin);
  // On 1.x the last file with a table for the plugin replaces all others.
  const owner = traits.secondGeneration ? undefined : files.findLast((file) => hasTable(file, traits, id));
  return { path: owner?.path ?? main.value, keys: ['plugins', id] };
}

function tableName({ traits, configVersion, files, readsOldCri }: LoadedConfig, plugin: 'runtime' | 'opt'): string {
  const isVersion1 = !traits.secondGeneration && configVersion.value < 2 && files.length > 0;
  if (plugin === 'opt') return isVersion1 ? 'opt' : PLUGINS.opt;
  if (!traits.secondGeneration) return isVersion1 ? 'cri' : PLUGINS.cri;
  const keepsOldTable =
    readsOldCri && configVersion.value < 3 && !files.some((file) => hasTable(file, traits, PLUGINS.runtime));
  return keepsOldTable ? PLUGINS.cri : PLUGINS.runtime;
}

function hasTable(file: ConfigFile, traits: Traits, id: string): boolean {
  return pluginTables(file, traits).some(([name]) => name === id);
}

/** Makes one change to a draft, given the config as the changes before it left it. Says what it did, as an order. */
export type Change = (draft: TomlDraft, before: LoadedConfig) => string | undefined;

/**
 * The fix that makes these changes and restarts containerd. It has steps if containerd would then load its config, and
 * `works` holds. Every fix first gives the file the version that it was written for, so that all name its tables alike.
 */
export function configFix(
  containerd: Containerd,
  changes: readonly Change[],
  works: (after: LoadedConfig) => boolean,
): Fix {
  const { host, main, version } = containerd;
  const draft = new TomlDraft(host);
  const orders: string[] = [];
  let config: LoadedConfig | undefined = containerd;
  for (const change of [stateVersion, ...changes]) {
    const count = draft.steps.length;
    const order = change(draft, config && !config.refusal ? config : containerd);
    if (!order || draft.steps.length === count) continue;
    orders.push(order);
    config = unlessHidden(() => readContainerd(draft.files, main, version));
  }
  const text = [...orders, 'Then restart containerd'].map((order) => `${order}.`).join(' ');
  const isProven = orders.length > 0 && config && !config.refusal && works(config);
  return {
    text,
    file: draft.steps.findLast(isEdit)?.path,
    steps: isProven ? [...draft.steps, restart('containerd')] : undefined,
  };
}

/** Docker's packaged `disabled_plugins = ["cri"]` is a fault of its own, and no sign of a version 1 file. */
const stateVersion: Change = (draft, { configVersion: { value, source }, files, main, traits }) => {
  if (source && value > 1) return undefined;
  const names = files.flatMap((file) => [
    ...pluginTables(file, traits).map(([name]) => name),
    ...disabledPlugins(file, traits).flatMap(({ value: name }) => (name === 'cri' ? [] : name)),
  ]);
  const hasNewTables = names.includes(PLUGINS.runtime) || names.includes(PLUGINS.images);
  const needsNone = traits.secondGeneration && files.length > 0 && (hasNewTables || !names.includes(PLUGINS.cri));
  if (needsNone || names.some((name) => !name.includes('.'))) return undefined;
  const wanted = traits.secondGeneration && files.length === 0 ? 3 : 2;
  draft.set(source?.path ?? main.value, ['version'], wanted);
  if (files.length === 0) return `Create ${main.value} with version = ${wanted}`;
  return source ? `Set version = 2 in ${place(source)}` : `Put version = 2 at the top of ${main.value}`;
};

/** Sets a key of a plugin, in the file where that counts unless `path` is given. */
export function setKey(plugin: 'runtime' | 'opt', keys: readonly string[], value: Scalar, path?: string): Change {
  return (draft, before) => {
    const table = placeOf(before, plugin);
    const [file, all] = [path ?? table.path, [...table.keys, ...keys]];
    draft.set(file, all, value);
    return `Set ${keys.at(-1)} = ${JSON.stringify(value)} under [${dotted(all.slice(0, -1))}] in ${file}`;
  };
}

/** Gives a handler, or else the default one, a cgroup driver. */
export function setDriver(systemd: boolean, name?: string): Change {
  return (draft, before) => {
    const handler = name === undefined ? before.defaultHandler : before.handlers.get(name);
    if (!handler || !usesRunc(handler)) return undefined;
    const { value, source } = systemdCgroup(before, handler);
    if (value === systemd) return undefined;
    const isOld = handler.type.value === LINUX_V1 && !handler.options;
    // On 1.x a table for the built-in runtime replaces it, type and all.
    const needsType = !handler.table && !before.traits.secondGeneration;
    const changes = [
      ...(needsType ? [setKey('runtime', [...handler.keys, 'runtime_type'], RUNC_V2, source?.path)] : []),
      setKey(
        'runtime',
        isOld ? ['systemd_cgroup'] : [...handler.keys, 'options', 'SystemdCgroup'],
        systemd,
        source?.path,
      ),
    ];
    return changes.map((change) => change(draft, before)).join('. ');
  };
}

/** The legacy `default_runtime` table overrides `default_runtime_name` for as long as it has a type. */
export function legacyDefaultFix(containerd: Containerd, works: (after: LoadedConfig) => boolean): Fix | undefined {
  const { defaultHandler: handler } = containerd;
  const source = handler && isLegacyDefault(handler) ? handler.type.source : undefined;
  if (!source) return undefined;
  const clear: Change = (draft, before) => {
    setKey('runtime', ['containerd', 'default_runtime', 'runtime_type'], '', source.path)(draft, before);
    return `Set runtime_type = "" in ${place(source)}, so that the legacy default_runtime table no longer overrides default_runtime_name`;
  };
  const fix = configFix(containerd, [clear], (after) => Boolean(after.defaultHandler?.type.value) && works(after));
  return fix.steps && fix;
}
