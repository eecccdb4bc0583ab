import { codeOf } from '../model/errors.ts';
import { DEFAULT_SETTINGS, type Mode } from '../model/settings.ts';
import { configIsUntouched, RECORD_FILE, readRecord } from './install-record.ts';
import type { Target } from './install-target.ts';
import {
  BINARY_PATHS,
  CONFIG_FILE,
  configText,
  FORMER_DROP_IN,
  GATE_DROP_IN,
  GATE_UNIT,
  type Installation,
  installation,
  PACKAGED_UNIT_FOLDER,
  UNIT_FOLDER,
  unitItems,
} from './layout.ts';

export interface Change {
  action: 'wrote' | 'linked' | 'removed';
  path: string;
}

export interface Installed {
  changes: Change[];
  /** Units that the operator has masked, and that were left so. */
  masked: string[];
  /** The binary and units are a package's, so only the config was looked after. */
  packaged: boolean;
}

/** Puts the agent in place. The order of the steps leaves a node that starts, wherever they are cut short. */
export function install(target: Target, binary: Buffer, mode: Mode | undefined): Installed {
  const earlier = readRecord(target) ?? { files: [], folders: [] };
  const owned = new Set(earlier.files);
  const packaged = target.entry(`${PACKAGED_UNIT_FOLDER}/${GATE_UNIT}`) !== undefined;
  const result: Installed = { changes: [], masked: [], packaged };
  const step = (action: Change['action'], path: string, act: () => boolean): void => {
    if (!act()) return;
    result.changes.push({ action, path });
    if (action === 'removed') owned.delete(path);
    else owned.add(path);
  };

  try {
    const wanted = [CONFIG_FILE];
    const writeConfig = (): boolean => target.write(CONFIG_FILE, configText(mode ?? DEFAULT_SETTINGS.mode), 0o644);
    if (!target.entry(CONFIG_FILE)) step('wrote', CONFIG_FILE, writeConfig);
    // Changing the mode in a package's config does not make it ours to remove.
    else if (mode && configIsUntouched(target) && writeConfig())
      result.changes.push({ action: 'wrote', path: CONFIG_FILE });
    if (!packaged) {
      const binaryPath = placeBinary(owned, (path) => step('wrote', path, () => target.write(path, binary, 0o755)));
      wanted.push(binaryPath);
      const parts = installation(binaryPath);
      const withLinks = mayRunOkd(target, parts);
      for (const item of unitItems(parts).filter((one) => withLinks || !('target' in one))) {
        const { path } = item;
        const mask = [path, path.replace(GATE_DROP_IN, FORMER_DROP_IN)].find(
          (one) => target.linkTarget(one) === '/dev/null',
        );
        wanted.push(mask ?? path);
        if (mask) result.masked.push(mask);
        else if ('target' in item) step('linked', path, () => target.link(path, item.target));
        else step('wrote', path, () => target.write(path, item.contents, 0o644));
      }
    }
    // What an earlier release added, or what would now hide the package's files.
    for (const path of [...owned].reverse())
      if (!wanted.includes(path)) step('removed', path, () => target.remove(path));
    for (const path of earlier.folders.filter((one) => one.endsWith('.wants')))
      step('removed', path, () => target.removeIfEmpty(path));
  } finally {
    const folders = [...new Set([...earlier.folders, ...target.madeFolders])].filter((path) => target.entry(path));
    if (result.changes.length > 0)
      target.write(RECORD_FILE, `${JSON.stringify({ files: [...owned], folders }, undefined, 2)}\n`, 0o644);
  }
  return result;
}

/** The units that the early run comes before may be yet to arrive, with Ignition or from the cluster. */
const OKD_SIGNS = ['/run/ostree-booted', '/ostree', '/sysroot/ostree', '/etc/machine-config-daemon'];

/** Only OKD's units want the early run, so elsewhere its links would be litter. */
function mayRunOkd(target: Target, { units }: Installation): boolean {
  const wanting = units
    .flatMap(({ enabled, wantedBy }) => (enabled ? wantedBy : []))
    .flatMap((name) => [`${UNIT_FOLDER}/${name}`, `${PACKAGED_UNIT_FOLDER}/${name}`]);
  return target.tree.deployment !== undefined || [...OKD_SIGNS, ...wanting].some((path) => target.entry(path));
}

function placeBinary(owned: ReadonlySet<string>, write: (path: string) => void): string {
  const earlier = BINARY_PATHS.findLastIndex((path) => owned.has(path));
  let refusal: unknown;
  for (const path of BINARY_PATHS.slice(Math.max(earlier, 0))) {
    try {
      write(path);
      return path;
    } catch (error) {
      if (!['EROFS', 'EACCES', 'EPERM'].includes(codeOf(error) ?? '')) throw error;
      refusal ??= error;
    }
  }
  throw refusal;
}
