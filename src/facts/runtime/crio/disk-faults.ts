import { posix } from 'node:path';
import { exists, ifCaptured } from '../../../host/host.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import type { MountTable } from '../../system/mounts.ts';
import { DEFAULT_CNI_CONFIGS } from '../cni-folders.ts';
import { folderObstacle, type Obstacle, storageObstacle } from '../disk-faults.ts';
import { badChoice, type Fault, refusal } from '../fault.ts';
import { textOf } from '../syntax/node.ts';
import type { Crio } from './config.ts';
import type { Storage } from './storage.ts';

export function folderFaults(crio: Crio, table?: MountTable): Fault[] {
  const made: [string, Sourced<string>][] = [
    ...crio.pluginFolders.map((folder): [string, Sourced<string>] => ['plugin_dirs', folder]),
    ['network_dir', crio.setting('network.network_dir', DEFAULT_CNI_CONFIGS)],
    ['log_dir', textOf(crio.field('log_dir'), '/var/log/crio/pods')],
  ];
  return made.flatMap(([key, folder]) => {
    const obstacle = folderObstacle(crio.host, crio.launch, folder, table);
    if (!obstacle) return [];
    const { reason, ...rest } = obstacle;
    const path = posix.resolve('/', folder.value);
    return refusal('CRI-O', `CRI-O cannot make ${path}`, `it cannot make ${path} (${key}): ${reason}`, rest);
  });
}

const STORAGE_DRIVERS = ['', 'overlay', 'overlay2', 'vfs', 'btrfs', 'zfs', 'devicemapper', 'aufs'];

export function crioStorageFaults(
  crio: Crio,
  { refusal: unparsed, driver, root, mountProgram }: Storage,
  table?: MountTable,
): Fault[] {
  if (unparsed) return [unparsed];
  const obstacle = mountProgram
    ? missingMountProgram(crio, driver, mountProgram)
    : storageObstacle(crio.host, driver, { ...root, value: posix.join(root.value, driver.value) }, table);
  if (!obstacle) return badChoice('CRI-O', 'storage driver', driver, STORAGE_DRIVERS);
  const { reason, ...rest } = obstacle;
  return [refusal('CRI-O', `CRI-O's storage driver ${driver.value} is unusable`, reason, rest)];
}

function missingMountProgram({ host }: Crio, driver: Sourced<string>, program: Sourced<string>): Obstacle | undefined {
  const { value, source } = program;
  if (!source || !driver.value.startsWith('overlay') || !value.startsWith('/')) return undefined;
  if (ifCaptured(() => exists(host, value)) !== false) return undefined;
  return {
    reason: `its mount_program, ${value}, does not exist`,
    evidence: [source],
    fix: `Install ${posix.basename(value)}, or remove mount_program from ${place(source)}. Then restart CRI-O.`,
  };
}
