import { posix } from 'node:path';
import { DEFAULT_CNI_CONFIGS } from '../../../facts/runtime/cni-directories.ts';
import type { Crio } from '../../../facts/runtime/crio/config.ts';
import type { Storage } from '../../../facts/runtime/crio/storage.ts';
import { textOf } from '../../../facts/runtime/syntax/node.ts';
import type { MountTable } from '../../../facts/system/mounts.ts';
import { exists, ifCaptured } from '../../../host/host.ts';
import { place, type Sourced } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { directoryObstacle, type Obstacle, storageObstacle } from '../disk.ts';
import { badChoice, fileRefused, refusal } from '../wording.ts';

export function directoryFaults(crio: Crio, table?: MountTable): Problem[] {
  const made: [string, Sourced<string>][] = [
    ...crio.pluginDirectories.map((directory): [string, Sourced<string>] => ['plugin_dirs', directory]),
    ['network_dir', crio.setting('network.network_dir', DEFAULT_CNI_CONFIGS)],
    ['log_dir', textOf(crio.field('log_dir'), '/var/log/crio/pods')],
  ];
  return made.flatMap(([key, directory]) => {
    const obstacle = directoryObstacle(
      crio.host,
      crio.launch,
      directory,
      key === 'log_dir' ? 'crio-config-invalid' : 'cni-directory-unusable',
      table,
    );
    if (!obstacle) return [];
    const { reason, ...rest } = obstacle;
    const path = posix.resolve('/', directory.value);
    return refusal('CRI-O', `CRI-O cannot make ${path}`, `it cannot make ${path} (${key}): ${reason}`, rest);
  });
}

const STORAGE_DRIVERS = ['', 'overlay', 'overlay2', 'vfs', 'btrfs', 'zfs', 'devicemapper', 'aufs'];

export function crioStorageFaults(
  crio: Crio,
  { refusal: unparsed, driver, root, mountProgram }: Storage,
  table?: MountTable,
): Problem[] {
  if (unparsed) return [fileRefused('CRI-O', unparsed)];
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
    cause: 'overlay-unusable',
    reason: `its mount_program, ${value}, does not exist`,
    evidence: [source],
    fix: `Install ${posix.basename(value)}, or remove mount_program from ${place(source)}. Then restart CRI-O.`,
  };
}
