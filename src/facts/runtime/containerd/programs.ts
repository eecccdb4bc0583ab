import { Broken } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import { likelyMeant } from '../../../model/text.ts';
import { type Fact, optional } from '../../fact.ts';
import { type ProgramFinder, programFinder } from '../../programs/finder.ts';
import type { NeededProgram } from '../../programs/needed.ts';
import { containerdReadings } from './config.ts';
import { legacyDefaultRemedy } from './edits.ts';
import { isLegacyDefault, RUNC_V2, usesRunc } from './reading.ts';
import { containerdSearch, ownFolder, type Search, type Sought } from './search.ts';

/** Without those that are installed where containerd will not look, which `containerd-opt-path` reports. */
export const containerdPrograms: Fact<NeededProgram[]> = async ({ get }) => {
  const [search, finder] = await Promise.all([get(containerdSearch), get(programFinder)]);
  return search.sought
    .filter(({ copies }) => copies.length === 0)
    .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .map((sought) => ({
      program: sought.program,
      source: sought.setting?.source,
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
): string | undefined {
  const type = handler.type.value;
  if (setting?.key !== 'runtime_type' || type === RUNC_V2) return undefined;
  const usual = finder.find('containerd-shim-runc-v2', [...path, ownFolder(containerd)]);
  const meansRunc = usesRunc(handler) || likelyMeant(type.replace('io.containerd.', ''), ['runc.v2']);
  if (usual.fault) return undefined;
  const byType = `Set runtime_type = "${RUNC_V2}" in ${place(setting.source)}, whose shim is installed as ${usual.path}, then restart containerd.`;
  const fix = legacyDefaultRemedy(containerd, () => true)?.fix ?? (meansRunc && byType);
  return fix ? `${fix} Or install ${program.name}.` : undefined;
}

/** A legacy default_runtime table swaps the shim and the cgroup driver at once. That is one fault, and the shim's comes first. */
export const requireLegacyShim: Fact<void> = async ({ get }) => {
  const [{ defaultHandler }] = await get(containerdReadings);
  if (!defaultHandler || !isLegacyDefault(defaultHandler)) return;
  const shim = (await get(optional(containerdPrograms)))?.find(({ fixIfMissing }) => fixIfMissing);
  if (shim) throw new Broken('binaries', `${shim.program.name} cannot run`);
};
