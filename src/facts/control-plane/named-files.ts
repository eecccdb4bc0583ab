import { posix } from 'node:path';
import { FILE_FLAGS } from './components.ts';
import type { PodFlag, Volume } from './manifest.ts';
import type { Server } from './static-pods.ts';

export interface NamedFile extends Server {
  flag: PodFlag;
  /** None if no mount covers the path, which then lies in the image. */
  volume?: Volume;
  /** Where the host has it, if the volume is a hostPath. */
  hostPath?: string;
}

/** Each file that a component reads at its start, followed through the container's mounts. */
export function namedFiles(server: Server): NamedFile[] {
  const { pod, container } = server;
  const deepestFirst = container.mounts.toSorted((one, other) => other.path.length - one.path.length);
  return container.flags
    .filter(({ name, value }) => FILE_FLAGS.includes(name) && value.startsWith('/'))
    .map((flag) => {
      const below = (path: string): string => posix.relative(posix.join('/', path), flag.value);
      const mount = deepestFirst.find(({ path }) => below(path).split('/')[0] !== '..');
      const volume = pod.volumes.find(({ name }) => name === mount?.volume);
      if (!mount || !volume?.hostPath || mount.subPath.includes('$(')) return { ...server, flag, volume };
      return { ...server, flag, volume, hostPath: posix.join(volume.hostPath, mount.subPath, below(mount.path)) };
    });
}
