import { place } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import { type Fault, refusal, wronglyTyped } from '../fault.ts';
import { at, dotted, textsOf } from '../syntax/node.ts';
import { compare, type Schema } from '../syntax/schema.ts';
import { type ConfigFile, spellingOf } from './files.ts';
import { disabledPlugins, type Plugins, pluginTables } from './plugins.ts';
import { longId, newestConfigVersion, PLUGINS, type Traits, traitsOf } from './releases.ts';
import { CRI, CRI_IMAGES, CRI_RUNTIME, CRI_SERVER, OPT } from './schema.ts';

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
export function loadRefusal(files: readonly ConfigFile[], plugins: Plugins, version: Version): Fault | undefined {
  const traits = traitsOf(version);
  return (
    tooNew(plugins, version) ??
    newerImport(files, traits) ??
    shortName(files, plugins, traits) ??
    wrongType(plugins, traits)
  );
}

function tooNew({ configVersion: { value, source } }: Plugins, version: Version): Fault | undefined {
  const newest = newestConfigVersion(version) ?? value;
  if (value <= newest || !source || !traitsOf(version).refusesNewerConfig) return undefined;
  const reason = `${place(source)} says version = ${value}, and containerd ${version.text} reads no more than version ${newest}`;
  return refusal('containerd', `config version ${value} is too new for this containerd`, reason, {
    evidence: [source],
    fix: `Write the file for version = ${newest}, starting from what "containerd config default" prints, and carry your settings over, above all SystemdCgroup. Or upgrade containerd.`,
  });
}

function newerImport(files: readonly ConfigFile[], traits: Traits): Fault | undefined {
  const first = files.find(({ version }) => version.value > 0);
  const newer = files.find(({ version }) => version.value > (first?.version.value ?? 0));
  if (!traits.refusesNewerImport || !first || !newer) return undefined;
  const reason = `the import ${newer.path} has version ${newer.version.value}, and ${first.path} only ${first.version.value}`;
  return refusal('containerd', 'an import has a higher version than the main config', reason, {
    evidence: [first.version.source, newer.version.source],
    fix: `Replace ${first.path} with what "containerd config migrate" prints without that import, or write ${newer.path} for version ${first.version.value}.`,
  });
}

function shortName(files: readonly ConfigFile[], { configVersion }: Plugins, traits: Traits): Fault | undefined {
  const isValid = (name: string): boolean =>
    traits.secondGeneration ? name.includes('.') : /^io\.containerd\.[^.]*\./.test(name);
  for (const file of files) {
    const version = traits.secondGeneration ? file.version : configVersion;
    if (version.value < 2) continue;
    const required = textsOf(at(file.root, ['required_plugins'], spellingOf(traits)));
    const listed = [...disabledPlugins(file, traits), ...required].find(({ value }) => !isValid(value));
    const [name, node] =
      (traits.secondGeneration ? [] : pluginTables(file, traits)).find(([one]) => !isValid(one)) ?? [];
    const bad = listed ?? (node && name !== undefined ? { value: name, source: node.source } : undefined);
    if (!bad) continue;
    const rename = listed ? `Write "${longId(bad.value)}"` : `Write [${dotted(['plugins', longId(bad.value)])}...]`;
    const advice =
      bad.value === 'io'
        ? 'Put the whole plugin id in quotes'
        : listed && ['cri', ''].includes(bad.value)
          ? `Take "${bad.value}" out of the list`
          : rename;
    const reason = `a version ${version.value} config needs full plugin ids, and "${bad.value}" is an invalid plugin URI`;
    return refusal(
      'containerd',
      `the plugin name "${bad.value}" is not valid in a version ${version.value} config`,
      reason,
      {
        evidence: [bad.source, version.source],
        fix: `${advice} in ${place(bad.source)}, then restart containerd.`,
      },
    );
  }
  return undefined;
}

function wrongType({ tables, disabled }: Plugins, traits: Traits): Fault | undefined {
  for (const [id, schema] of pluginSchemas(traits)) {
    const node = disabled.some(({ value }) => value === id) ? undefined : tables.get(id);
    const [wrong] = node ? compare(node, schema, spellingOf(traits)).wrong : [];
    if (wrong) return wronglyTyped('containerd', { ...wrong, keys: [id, ...wrong.keys] });
  }
  return undefined;
}
