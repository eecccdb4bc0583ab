import { posix } from 'node:path';
import { type Host, ifCaptured } from '../../host/host.ts';
import { type Figures, fileSystemFigures } from '../../host/probes/file-systems.ts';
import { NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { runsFirst } from '../launch/preparations.ts';
import type { Mount } from '../system/mounts.ts';
import { type DirectoryReview, directoryReviews } from './directories.ts';
import { thisNode } from './this-node.ts';

/** A mount, with the directories of the node that lie on it. */
export interface FileSystem {
  mount: Mount;
  directories: DirectoryReview[];
  /** `mounted`: the mount table says so. `aborted`: it says rw, and the kernel refuses writes after an error. */
  readOnly?: 'mounted' | 'aborted';
  /** ext4's count of errors since its last fsck. */
  errors?: Evidence;
}

export const nodeFileSystems: Fact<FileSystem[]> = async ({ host, get }) => {
  const [{ kubelet }, reviews] = await Promise.all([get(thisNode), get(directoryReviews)]);
  const byMount = new Map<Mount, DirectoryReview[]>();
  for (const { value: directory } of reviews) {
    if (directory?.mount && !directory.blocker)
      byMount.set(directory.mount, [...(byMount.get(directory.mount) ?? []), directory]);
  }
  const remounts = runsFirst(kubelet.launch, 'mount', /remount|^--?(?:r?bind|a|t)$/);
  return Promise.all(
    [...byMount].map(async ([mount, directories]): Promise<FileSystem> => {
      const errors = await get(optional(() => ext4Errors(host, mount)));
      if (mount.options.includes('ro'))
        return { mount, directories, errors, readOnly: remounts ? undefined : 'mounted' };
      const aborted = mount.options.some((option) => option === 'emergency_ro' || option === 'shutdown');
      return { mount, directories, errors, readOnly: aborted ? 'aborted' : undefined };
    }),
  );
};

function ext4Errors(host: Host, { type, device }: Mount): Evidence | undefined {
  if (!/^ext[234]$/.test(type)) return undefined;
  // /dev/root is only a name that the kernel gives to the device that it booted from.
  const names =
    device === '/dev/root'
      ? host.list('/sys/fs/ext4').filter((name) => name !== 'features')
      : [posix.basename(ifCaptured(() => host.stat(device).realPath) ?? device)];
  return names
    .map((name) => `/sys/fs/ext4/${name}/errors_count`)
    .map((path) => ({ path, text: host.read(path).text?.trim() }))
    .find(({ text }) => Number(text) > 0);
}

export interface Space extends Figures {
  mount: Mount;
  directory: DirectoryReview;
}

/** One for each file system that the kubelet watches, under each of its names. */
export const watchedSpace: Fact<Space[]> = async ({ host, get }) => {
  if (!host.live) throw new NotApplicable('needs a running host');
  const watched = (await get(nodeFileSystems)).flatMap(({ mount, directories, readOnly }) =>
    readOnly ? [] : directories.filter(({ watchedAs }) => watchedAs).map((directory) => ({ mount, directory })),
  );
  const figures = await host.probe(
    fileSystemFigures,
    watched.map(({ mount, directory }) => ({ point: directory.base, device: mount.device })),
  );
  return watched.flatMap((one, index) => (figures[index] ? [{ ...one, ...figures[index] }] : []));
};
