import { CannotLook } from '../../../model/errors.ts';
import { Draft } from '../syntax/draft.ts';
import type { Containerd } from './config.ts';
import { pluginTables } from './plugins.ts';
import { type Reading, readContainerd } from './reading.ts';
import { PLUGINS } from './releases.ts';

/** Where a plugin's settings count: the file, and the keys of its table there. */
export function placeOf(reading: Reading, plugin: 'runtime' | 'opt'): { path: string; keys: string[] } {
  const { traits, configVersion, files, main } = reading;
  const isShort = !traits.secondGeneration && configVersion.value < 2 && files.length > 0;
  const hasNewTable = files.some((file) => pluginTables(file, traits).some(([name]) => name === PLUGINS.runtime));
  const isOld = !traits.secondGeneration || (reading.readsOldCri && configVersion.value < 3 && !hasNewTable);
  const criId = isOld ? PLUGINS.cri : PLUGINS.runtime;
  const id = plugin === 'opt' ? (isShort ? 'opt' : PLUGINS.opt) : isShort ? 'cri' : criId;
  const owner = files.findLast((file) => pluginTables(file, traits).some(([name]) => name === id));
  return { path: (traits.secondGeneration ? undefined : owner?.path) ?? main.value, keys: ['plugins', id] };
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
