import { readFileSync } from 'node:fs';
import { CannotLook, codeOf } from '../../model/errors.ts';
import type { Probe } from '../host.ts';

export interface Figures {
  bytes: { total: number; free: number };
  /** Zero where a file system has no fixed number of them. */
  inodes: { total: number; free: number };
}

const MOST_MOUNTS_TO_VISIT = 100;
const LOCAL_MOUNT =
  /^\S+ \S+ (?:ext[234]|xfs|vfat|squashfs|overlay|tmpfs|ramfs|devtmpfs|devpts|proc|sysfs|cgroup2?|mqueue|nsfs|bpf|pstore|binfmt_misc|fusectl|rpc_pipefs|(?:security|selinux|debug|trace|config|hugetlb|efivar)fs) |^systemd-1 \/proc\/sys\/fs\/binfmt_misc autofs /;

/** The figures of the file systems at some mount points, in the same order. */
export const fileSystemFigures: Probe<{ point: string; device: string }[], Figures[]> = {
  id: 'file-system-figures',
  async run(wanted) {
    const { statfs } = await import('node:fs/promises');
    const devices = wanted.map(({ device }) => device).filter((device) => device.startsWith('/dev/'));
    const sizes = devices.length > 0 && mayVisitEveryMount() ? await sizesOf(devices) : [];
    return Promise.all(
      wanted.map(async ({ point, device }) => {
        const { bsize, blocks, bavail, files, ffree } = await statfs(point).catch((error) => {
          throw new CannotLook(`the free space at ${point} cannot be read (${codeOf(error)})`);
        });
        const { size = blocks * bsize, available = bavail * bsize } = sizes.find(({ fs }) => fs === device) ?? {};
        return { bytes: { total: size, free: available }, inodes: { total: files, free: ffree } };
      }),
    );
  },
};

async function sizesOf(devices: string[]): Promise<{ fs: string; size: number; available: number }[]> {
  const { fsSize } = await import('systeminformation/fs-size');
  return fsSize(devices);
}

/**
 * Whatever it is asked for, systeminformation visits every mount in turn, and runs df for a type that it does not
 * know. That would hang on a dead server and take seconds on a full node, so there statfs alone answers.
 */
function mayVisitEveryMount(): boolean {
  const lines = readFileSync('/proc/mounts', 'utf8')
    .trimEnd()
    .split('\n', MOST_MOUNTS_TO_VISIT + 1);
  return lines.length <= MOST_MOUNTS_TO_VISIT && lines.every((line) => LOCAL_MOUNT.test(line));
}
