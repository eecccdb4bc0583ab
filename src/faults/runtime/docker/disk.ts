import { posix } from 'node:path';
import { type Docker, dataRoot } from '../../../facts/runtime/docker/config.ts';
import { at } from '../../../facts/runtime/syntax/node.ts';
import type { MountTable } from '../../../facts/system/mounts.ts';
import type { Problem } from '../../../model/problem.ts';
import { storageObstacle } from '../disk.ts';
import { badChoice, refusal } from '../wording.ts';

const STORAGE_DRIVERS = [
  '',
  'overlay2',
  'overlay',
  'fuse-overlayfs',
  'btrfs',
  'zfs',
  'vfs',
  'aufs',
  'devicemapper',
  'overlayfs',
  'native',
  'stargz',
];

export function dockerStorageFaults(docker: Docker, table?: MountTable): Problem[] {
  const driver = docker.values('storage-driver').at(-1);
  // With containerd's image store the name is that of any snapshotter.
  if (!driver || at(docker.root, ['features', 'containerd-snapshotter'])?.value === true) return [];
  const data = dataRoot(docker);
  const obstacle = storageObstacle(
    docker.host,
    driver,
    { ...data, value: posix.join(data.value, driver.value) },
    table,
  );
  if (!obstacle) return badChoice('Docker', 'storage-driver', driver, STORAGE_DRIVERS);
  const { reason, ...rest } = obstacle;
  return [refusal('Docker', `Docker's storage driver ${driver.value} is unusable`, reason, rest)];
}
