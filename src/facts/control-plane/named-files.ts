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

/** Each file that a component reads at its start. */
export function namedFiles(server: Server): NamedFile[] {
  return server.container.flags
    .filter(({ name, value }) => FILE_FLAGS.includes(name) && value.startsWith('/'))
    .map((flag) => namedFile(server, flag));
}

/** Follows the flag's path through the container's mounts. */
export function namedFile(server: Server, flag: PodFlag): NamedFile {
  const below = (path: string): string => posix.relative(posix.join('/', path), posix.join('/', flag.value));
  const [mount] = server.container.mounts
    .filter(({ path }) => below(path).split('/')[0] !== '..')
    .sort((one, other) => other.path.length - one.path.length);
  const volume = server.pod.volumes.find(({ name }) => name === mount?.volume);
  if (!mount || !volume?.hostPath || mount.subPath.includes('$(')) return { ...server, flag, volume };
  return { ...server, flag, volume, hostPath: posix.join(volume.hostPath, mount.subPath, below(mount.path)) };
}
