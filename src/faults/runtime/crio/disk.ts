import { posix } from 'node:path';
import { ifKnown } from '../../../facts/fact.ts';
import { makesFolderFirst } from '../../../facts/launch/preparations.ts';
import { DEFAULT_CNI_CONFIGS } from '../../../facts/runtime/cni-directories.ts';
import type { Crio } from '../../../facts/runtime/crio/config.ts';
import { crioHas } from '../../../facts/runtime/crio/releases.ts';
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

const OVERLAY_OPTIONS = `additionalimagestore additionallayerstore force_mask ignore_chown_errors imagestore inodes
  mount_program mountopt override_kernel_check size skip_mount_home use_composefs`.split(/\s+/);

export function crioStorageFaults(crio: Crio, storage: Storage, table?: MountTable): Problem[] {
  const { refusal: unparsed, driver, root, mountProgram } = storage;
  if (unparsed) {
    const problem = fileRefused('CRI-O', unparsed);
    if (crioHas(crio, 'refusesBadStorageConf') !== false) return [problem];
    return [{ ...problem, stops: undefined, message: 'CRI-O ignores all of that file. From 1.25 it will not start.' }];
  }
  const obstacle =
    (mountProgram
      ? missingMountProgram(crio, driver, mountProgram)
      : storageObstacle(crio.host, driver, { ...root, value: posix.join(root.value, driver.value) }, table)) ??
    (driver.value.startsWith('overlay') ? (unknownOption(crio, storage) ?? missingStore(crio, storage)) : undefined);
  const gone = crioHas(crio, 'hasDevicemapper') === false ? 'devicemapper' : undefined;
  if (!obstacle)
    return badChoice(
      'CRI-O',
      'storage driver',
      driver,
      STORAGE_DRIVERS.filter((name) => name !== gone),
    );
  const { reason, ...rest } = obstacle;
  return [refusal('CRI-O', `CRI-O's storage driver ${driver.value} is unusable`, reason, rest)];
}

function unknownOption(crio: Crio, { options }: Storage): Obstacle | undefined {
  const nameOf = (option: string): string =>
    option
      .replace(/=.*/s, '')
      .trim()
      .toLowerCase()
      .replace(/^(?:overlay2?)?\./, '');
  const bad = options.find(({ value }) => !OVERLAY_OPTIONS.includes(nameOf(value)));
  if (!bad || !crioHas(crio, 'flagsAreKnown')) return undefined;
  return {
    cause: 'crio-config-invalid',
    reason: `the overlay driver has no option "${bad.value}"`,
    evidence: [bad.source],
    fix: `Take it out of storage_option in ${place(bad.source)}. Then restart CRI-O.`,
  };
}

function missingStore({ host, launch }: Crio, { imageStores }: Storage): Obstacle | undefined {
  const [store] = imageStores.flatMap((one) =>
    ifKnown(() =>
      one.value.startsWith('/') && !exists(host, one.value) && !makesFolderFirst(launch, one.value) ? [one] : [],
    ),
  );
  return (
    store && {
      cause: 'crio-config-invalid',
      reason: `its additional image store ${store.value} does not exist`,
      evidence: [store.source],
      fix: `Mount or make ${store.value}, or take it out of ${place(store.source)}. Then restart CRI-O.`,
    }
  );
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
