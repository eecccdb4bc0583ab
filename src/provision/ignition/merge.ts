import { UsageError } from '../../model/errors.ts';
import { FORMER_DROP_IN, UNIT_FOLDER } from '../layout.ts';
import { type Additions, DOWNLOAD_SETTINGS, DOWNLOAD_UNIT } from './additions.ts';
import type { IgnitionConfig, IgnitionUnit } from './document.ts';

/**
 * Within one config, Ignition refuses a repeated path, unit or drop-in. So what an earlier merge added is replaced in
 * place, and what it added for another way of carrying the binary goes. All else stays, in its order.
 */
export function withAdditions(base: IgnitionConfig, additions: Additions, binaryPath: string): IgnitionConfig {
  const unitPaths = additions.units.flatMap(pathsOf);
  const filePaths = additions.files.map(({ path }) => path);
  const obstacle = [...(base.storage?.links ?? []), ...(base.storage?.directories ?? [])].find(
    ({ path }) => filePaths.includes(path) || unitPaths.includes(path),
  );
  if (obstacle) throw new UsageError(`the config already has a link or a folder at ${obstacle.path}`);

  const stalePaths = [binaryPath, DOWNLOAD_SETTINGS, ...unitPaths].filter((path) => !filePaths.includes(path));
  const downloads = additions.units.some(({ name }) => name === DOWNLOAD_UNIT);
  const files = (base.storage?.files ?? []).filter(({ path }) => !stalePaths.includes(path));
  const units = (base.systemd?.units ?? []).filter(({ name }) => downloads || name !== DOWNLOAD_UNIT);
  return {
    ...base,
    storage: { ...base.storage, files: joined(files, additions.files, ({ path }) => path) },
    systemd: { ...base.systemd, units: joined(units, additions.units, ({ name }) => name, joinedUnit) },
  };
}

function pathsOf({ name, contents, dropins }: IgnitionUnit): string[] {
  const dropInPaths = (dropins ?? []).map((dropIn) => `${UNIT_FOLDER}/${name}.d/${dropIn.name}`);
  return contents === undefined ? dropInPaths : [`${UNIT_FOLDER}/${name}`, ...dropInPaths];
}

/** The owner's choice to enable or mask a unit stands, and so do their drop-ins. */
function joinedUnit(theirs: IgnitionUnit, ours: IgnitionUnit): IgnitionUnit {
  const kept = (theirs.dropins ?? []).filter(({ name }) => name !== FORMER_DROP_IN);
  const dropins = ours.dropins ? joined(kept, ours.dropins, ({ name }) => name) : theirs.dropins;
  return { ...theirs, ...ours, enabled: theirs.enabled ?? ours.enabled, dropins };
}

function joined<T>(
  theirs: readonly T[],
  ours: readonly T[],
  keyOf: (item: T) => string,
  join = (_: T, item: T): T => item,
): T[] {
  const result = [...theirs];
  for (const item of ours) {
    const index = result.findIndex((other) => keyOf(other) === keyOf(item));
    const existing = result[index];
    if (existing === undefined) result.push(item);
    else result[index] = join(existing, item);
  }
  return result;
}
