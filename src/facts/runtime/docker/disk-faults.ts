import { posix } from 'node:path';
import type { MountTable } from '../../system/mounts.ts';
import { storageObstacle } from '../disk-faults.ts';
import { badChoice, type Fault, refusal } from '../fault.ts';
import { at } from '../syntax/node.ts';
import { type Docker, dataRoot } from './config.ts';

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

export function dockerStorageFaults(docker: Docker, table?: MountTable): Fault[] {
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
