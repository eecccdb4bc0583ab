import { CannotLook, codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';

export interface Figures {
  bytes: { total: number; free: number };
  /** Zero where a file system has no fixed number of them. */
  inodes: { total: number; free: number };
}

/** The figures of the file systems at some mount points, in the same order. `device` is part of the question in stored snapshots. */
export const fileSystemFigures: Probe<{ point: string; device: string }[], Figures[]> = {
  id: 'file-system-figures',
  async run(wanted) {
    const { statfs } = await import('node:fs/promises');
    return Promise.all(
      wanted.map(async ({ point }) => {
        const { bsize, blocks, bavail, files, ffree } = await statfs(point).catch((error) => {
          throw new CannotLook(`the free space at ${point} cannot be read (${codeOf(error)})`);
        });
        return { bytes: { total: blocks * bsize, free: bavail * bsize }, inodes: { total: files, free: ffree } };
      }),
    );
  },
};
