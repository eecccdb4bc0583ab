import { type Fact, optional } from '../../../facts/fact.ts';
import { type ProgramFinder, programFinder } from '../../../facts/programs/finder.ts';
import { containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { isLegacyDefault, RUNC_V2, usesRunc } from '../../../facts/runtime/containerd/loaded.ts';
import { containerdSearch, ownDirectory, type Search, type Sought } from '../../../facts/runtime/containerd/search.ts';
import { Broken } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import type { Fix } from '../../../model/fix.ts';
import { likelyMeant } from '../../../model/text.ts';
import type { NeededProgram } from '../../programs/needed.ts';
import { configFix, legacyDefaultFix, setKey } from './edits.ts';

/** Without those that are installed where containerd will not look, which `containerd-opt-path` reports. */
export const containerdPrograms: Fact<NeededProgram[]> = async ({ get }) => {
  const [search, finder] = await Promise.all([get(containerdSearch), get(programFinder)]);
  return search.sought
    .filter(({ copies }) => copies.length === 0)
    .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .map((sought) => ({
      program: sought.program,
      source: sought.setting?.source ?? sought.wrapper,
      neededBy: sought.isDefault ? 'containerd' : `containerd's spare runtime ${sought.handler.name}`,
      effect: sought.isDefault ? 'pods' : undefined,
      fixIfMissing: sought.program.fault && sought.isDefault ? otherShim(search, sought, finder) : undefined,
    }));
};

/** An old or misspelt runtime_type asks for a shim that was never meant to be installed. */
function otherShim(
  { containerd, path }: Search,
  { setting, handler, program }: Sought,
  finder: ProgramFinder,
): Fix | undefined {
  const type = handler.type.value;
  if (setting?.key !== 'runtime_type' || type === RUNC_V2) return undefined;
  const usual = finder.find('containerd-shim-runc-v2', [...path, ownDirectory(containerd)]);
  const meansRunc = usesRunc(handler) || likelyMeant(type.replace('io.containerd.', ''), ['runc.v2']);
  if (usual.fault) return undefined;
  const byType = {
    text: `Set runtime_type = "${RUNC_V2}" in ${place(setting.source)}, whose shim is installed as ${usual.path}, then restart containerd.`,
    steps: configFix(
      containerd,
      [setKey('runtime', [...handler.keys, 'runtime_type'], RUNC_V2, setting.source.path)],
      () => true,
    ).steps,
  };
  const fix = legacyDefaultFix(containerd, () => true) ?? (meansRunc ? byType : undefined);
  return fix && { ...fix, alternatives: [`Install ${program.name}.`] };
}

/** A legacy default_runtime table swaps the shim and the cgroup driver at once. That is one fault, and the shim's comes first. */
export const requireLegacyShim: Fact<void> = async ({ get }) => {
  const [{ defaultHandler }] = await get(containerdConfigs);
  if (!defaultHandler || !isLegacyDefault(defaultHandler)) return;
  const shim = (await get(optional(containerdPrograms)))?.find(({ fixIfMissing }) => fixIfMissing);
  if (shim) throw new Broken('binaries', `${shim.program.name} cannot run`);
};
