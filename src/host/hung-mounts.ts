import { existsSync, readFileSync } from 'node:fs';
import { CannotLook } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { unescapeMountField } from '../model/mounts.ts';
import { SYSTEM_PATH } from './system-path.ts';

/** File systems that wait for a server or a daemon, for ever if it is gone. */
const MAY_HANG =
  /^\S+ (\S+) (?:nfs4?|cifs|smb3|ceph|glusterfs|lustre|9p|afs|virtiofs|autofs|fuse|fuseblk|fuse\.\S+) /gm;
const OWN_MOUNTS = '/proc/self/mounts';

/**
 * A system call that hangs cannot be cancelled, and would keep this process from exiting. So before the first step
 * onto such a mount, a child that can be abandoned tries it. The returned function throws if that child got stuck.
 */
export function hungMountGuard(locate: (realPath: string) => string): (realPath: string) => void {
  const table = existsSync(OWN_MOUNTS) ? readFileSync(OWN_MOUNTS, 'utf8') : '';
  const untried = new Set([...table.matchAll(MAY_HANG)].map(([, point = '']) => unescapeMountField(point)));
  const hung = new Set<string>();
  return (realPath) => {
    const point = locate(realPath);
    if (untried.delete(point) && !answers(point)) hung.add(point);
    if (hung.has(point))
      throw new CannotLook(`the mount at ${realPath} did not answer within ${LIMITS.mountMs / 1000} s`);
  };
}

function answers(point: string): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  // timeout kills its whole process group, itself included, so it ends even when stat cannot.
  const { signal } = spawnSync('timeout', ['-s', 'KILL', String(LIMITS.mountMs / 1000), 'stat', '-f', '--', point], {
    env: { PATH: SYSTEM_PATH.join(':') },
    stdio: 'ignore',
  });
  return signal === null;
}
