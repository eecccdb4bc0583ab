import { CannotLook } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import type { Fault } from '../fault.ts';
import { Draft } from '../syntax/draft.ts';
import { dotted } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import type { ConfigFile } from './files.ts';
import { pluginTables } from './plugins.ts';
import {
  type Handler,
  isLegacyDefault,
  LINUX_V1,
  type Reading,
  RUNC_V2,
  readContainerd,
  systemdCgroup,
  usesRunc,
} from './reading.ts';
import { PLUGINS, type Traits } from './releases.ts';

/** Where a plugin's settings count: the file, and the keys of its table there. */
export function placeOf(reading: Reading, plugin: 'runtime' | 'opt'): { path: string; keys: string[] } {
  const { traits, files, main } = reading;
  const id = tableName(reading, plugin);
  // On 1.x the last file with a table for the plugin replaces all others.
  const owner = traits.secondGeneration ? undefined : files.findLast((file) => hasTable(file, traits, id));
  return { path: owner?.path ?? main.value, keys: ['plugins', id] };
}

function tableName({ traits, configVersion, files, readsOldCri }: Reading, plugin: 'runtime' | 'opt'): string {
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

/** The commands of an edit and a restart, if containerd would then load its config and `works` holds. */
export function provenEdit(
  containerd: Containerd,
  edit: (draft: Draft) => unknown,
  works: (after: Reading) => boolean,
): string[] | undefined {
  const { host, main, version, files, traits } = containerd;
  const draft = new Draft(host);
  try {
    if (files.length === 0) draft.set(main.value, ['version'], traits.secondGeneration ? 3 : 2);
    edit(draft);
    const after = readContainerd(draft.files, main, version);
    return !after.refusal && works(after) ? [...draft.commands, 'systemctl restart containerd'] : undefined;
  } catch (error) {
    if (error instanceof CannotLook) return undefined;
    throw error;
  }
}

/** How to give a handler a cgroup driver, in the table where it counts. */
export function driverEdit(
  reading: Reading,
  handler: Handler,
  systemd: boolean,
): { path: string; text: string; apply(draft: Draft): void } {
  const { path: owner, keys } = placeOf(reading, 'runtime');
  const path = systemdCgroup(reading, handler).source?.path ?? owner;
  const own = [...keys, ...handler.keys];
  const [table, key] =
    handler.type.value === LINUX_V1 && !handler.options
      ? [keys, 'systemd_cgroup']
      : [[...own, 'options'], 'SystemdCgroup'];
  // On 1.x a table for the built-in runtime replaces it, type and all.
  const needsType = !handler.table && !reading.traits.secondGeneration;
  const typeToo = needsType ? `, with runtime_type = "${RUNC_V2}" under [${dotted(own)}]` : '';
  return {
    path,
    text: `${key} = ${systemd} under [${dotted(table)}] in ${path}${typeToo}`,
    apply(draft) {
      if (needsType) draft.set(path, [...own, 'runtime_type'], RUNC_V2);
      draft.set(path, [...table, key], systemd);
    },
  };
}

export interface Repair {
  /** Whole sentences. */
  fix: string;
  edit(draft: Draft): unknown;
  works(after: Reading): boolean;
}

/** A CRI plugin that comes back on cgroupfs under a kubelet on systemd would be the next fault, so this mends that too. */
export function repairOfCri(
  containerd: Containerd,
  { fix, edit, works }: Repair,
  wantsSystemd: boolean,
): Pick<Fault, 'fix' | 'commands'> {
  let also = '';
  const withDriver = (draft: Draft): void => {
    edit(draft);
    if (wantsSystemd) also = ensureSystemd(containerd, draft);
  };
  const commands = provenEdit(containerd, withDriver, works);
  return { fix: `${fix}${also} Then restart containerd.`, commands };
}

/** Gives the sentence that says what it did, with a leading space. */
function ensureSystemd({ main, version }: Containerd, draft: Draft): string {
  const read = (): Reading => readContainerd(draft.files, main, version);
  const before = read();
  const handler = before.defaultHandler;
  if (before.refusal || !handler || !usesRunc(handler) || systemdCgroup(before, handler).value) return '';
  // Without a version the new table would need a short name, which containerd 2 does not migrate.
  const isBlank = !before.configVersion.source && before.tables.size + before.disabled.length === 0;
  if (isBlank) draft.set(main.value, ['version'], 2);
  const { text, apply } = driverEdit(isBlank ? read() : before, handler, true);
  apply(draft);
  return ` As the kubelet uses the systemd cgroup driver, also ${isBlank ? 'put version = 2 at the top, and ' : ''}set ${text}.`;
}

/** The commands that put `version = 2` at the top of a main file that states none. */
export function stateVersion(containerd: Containerd, works: (after: Reading) => boolean): string[] | undefined {
  if (containerd.configVersion.source) return undefined;
  return provenEdit(containerd, (draft) => draft.set(containerd.main.value, ['version'], 2), works);
}

/** The legacy `default_runtime` table overrides `default_runtime_name` for as long as it has a type. */
export function legacyDefaultRemedy(
  containerd: Containerd,
  works: (after: Reading) => boolean,
): Pick<Fault, 'fix' | 'commands'> | undefined {
  const { defaultHandler: handler } = containerd;
  const source = handler && isLegacyDefault(handler) ? handler.type.source : undefined;
  if (!source) return undefined;
  const keys = [...placeOf(containerd, 'runtime').keys, 'containerd', 'default_runtime', 'runtime_type'];
  const commands = provenEdit(
    containerd,
    (draft) => draft.set(source.path, keys, ''),
    (after) => Boolean(after.defaultHandler?.type.value) && works(after),
  );
  const fix = `Set runtime_type = "" in ${place(source)}, so that the legacy default_runtime table no longer overrides default_runtime_name. Then restart containerd.`;
  return commands && { fix, commands };
}
