import type { Sourced } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import type { FileRefusal } from '../file-refusal.ts';
import { at, textsOf } from '../syntax/node.ts';
import { compare, type Schema } from '../syntax/schema.ts';
import { type ConfigFile, spellingOf } from './files.ts';
import { disabledPlugins, type Plugins, pluginTables } from './plugins.ts';
import { newestConfigVersion, PLUGINS, type Traits, traitsOf } from './releases.ts';
import { CRI, CRI_IMAGES, CRI_RUNTIME, CRI_SERVER, NRI, OPT } from './schema.ts';

/** Why containerd exits over its files. */
export type ContainerdRefusal =
  | FileRefusal
  | { kind: 'too-new'; stated: Required<Sourced<number>>; newest: number }
  | { kind: 'newer-import'; first: ConfigFile; newer: ConfigFile }
  | { kind: 'short-name'; name: Required<Sourced<string>>; isListed: boolean; stated: Sourced<number> };

export function pluginSchemas({ secondGeneration }: Traits): [string, Schema][] {
  if (!secondGeneration)
    return [
      [PLUGINS.cri, CRI],
      [PLUGINS.opt, OPT],
    ];
  return [
    [PLUGINS.runtime, CRI_RUNTIME],
    [PLUGINS.images, CRI_IMAGES],
    [PLUGINS.cri, CRI_SERVER],
    [PLUGINS.opt, OPT],
  ];
}

/** Why containerd exits over files that each parse. */
export function loadRefusal(
  files: readonly ConfigFile[],
  plugins: Plugins,
  version: Version,
): ContainerdRefusal | undefined {
  const traits = traitsOf(version);
  return (
    tooNew(plugins, version) ??
    newerImport(files, traits) ??
    shortName(files, plugins, traits) ??
    wrongType(plugins, traits)
  );
}

function tooNew({ configVersion: { value, source } }: Plugins, version: Version): ContainerdRefusal | undefined {
  const newest = newestConfigVersion(version) ?? value;
  if (value <= newest || !source || !traitsOf(version).refusesNewerConfig) return undefined;
  return { kind: 'too-new', stated: { value, source }, newest };
}

function newerImport(files: readonly ConfigFile[], traits: Traits): ContainerdRefusal | undefined {
  const first = files.find(({ version }) => version.value > 0);
  const newer = files.find(({ version }) => version.value > (first?.version.value ?? 0));
  return traits.refusesNewerImport && first && newer ? { kind: 'newer-import', first, newer } : undefined;
}

function shortName(
  files: readonly ConfigFile[],
  { configVersion }: Plugins,
  traits: Traits,
): ContainerdRefusal | undefined {
  const isValid = (name: string): boolean =>
    traits.secondGeneration
      ? name.includes('.')
      : name.split('.').length >= 4 && (name.startsWith('io.containerd.') || !traits.wantsOwnPluginPrefix);
  for (const file of files) {
    const version = traits.secondGeneration ? file.version : configVersion;
    if (version.value < 2) continue;
    const required = textsOf(at(file.root, ['required_plugins'], spellingOf(traits)));
    const listed = [...disabledPlugins(file, traits), ...required].find(({ value }) => !isValid(value));
    const [name, node] =
      (traits.secondGeneration ? [] : pluginTables(file, traits)).find(([one]) => !isValid(one)) ?? [];
    const bad = listed ?? (node && name !== undefined ? { value: name, source: node.source } : undefined);
    if (bad) return { kind: 'short-name', name: bad, isListed: listed !== undefined, stated: version };
  }
  return undefined;
}

function wrongType({ tables, disabled }: Plugins, traits: Traits): ContainerdRefusal | undefined {
  const nri: [string, Schema][] = traits.hasKeysOf17 ? [[PLUGINS.nri, NRI]] : [];
  for (const [id, schema] of [...pluginSchemas(traits), ...nri]) {
    const node = disabled.some(({ value }) => value === id) ? undefined : tables.get(id);
    const [wrong] = node ? compare(node, schema, spellingOf(traits)).wrong : [];
    if (wrong) return { kind: 'wrong-type', wrong: { ...wrong, keys: [id, ...wrong.keys] } };
  }
  return undefined;
}
