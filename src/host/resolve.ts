import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import { codeOf } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import type { Missing } from './host.ts';
import { hungMountGuard } from './hung-mounts.ts';

export interface Found {
  type: 'found';
  realPath: string;
  stats: Stats;
}

export interface Resolver {
  /** Follows every link, but the last one only if `followLast`. */
  resolve(path: string, followLast?: boolean): Found | Missing;
}

/** Turns a host's path, which holds no link, into one of this machine. */
export type Locate = (realPath: string) => string;

const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ESRCH', 'ERR_INVALID_ARG_VALUE']);

/**
 * Walks a path one name at a time, as the kernel does, so that absolute links and `..` stay inside the host.
 * `beforeEntering` sees each real path before it is touched.
 */
export function pathResolver(locate: Locate, beforeEntering = hungMountGuard(locate)): Resolver {
  const seen = new Map<string, Stats | undefined>();
  /** Where the folder of each earlier path led, so that its neighbours take one step. */
  const folders = new Map<string, string>();

  function lstat(realPath: string): Stats | undefined {
    if (seen.has(realPath)) return seen.get(realPath);
    beforeEntering(realPath);
    let stats: Stats | undefined;
    try {
      stats = lstatSync(locate(realPath), { throwIfNoEntry: false });
    } catch (error) {
      if (!ABSENT.has(codeOf(error) ?? '')) throw error;
    }
    // A scan of every process's descriptors would fill the memory with paths that are never asked again.
    if (!stats?.isSymbolicLink() || !realPath.startsWith('/proc/')) seen.set(realPath, stats);
    return stats;
  }

  function resolve(path: string, followLast = true): Found | Missing {
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const known = folders.get(folder);
    const pending = known === undefined ? path.split('/').reverse() : [path.slice(folder.length)];
    // Each link that is being followed, with the number of names that lie beyond it.
    const following: { path: string; target: string; beyond: number }[] = [];
    let [current, links] = [known ?? '', 0];
    for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
      if (pending.length === 0 && !folders.has(folder)) folders.set(folder, current);
      while ((following.at(-1)?.beyond ?? -1) > pending.length) following.pop();
      if (name === '' || name === '.') continue;
      if (name === '..') {
        current = current.slice(0, Math.max(current.lastIndexOf('/'), 0));
        continue;
      }
      const next = `${current}/${name}`;
      const stats = lstat(next);
      if (!stats)
        return missing(
          path,
          pending.length === 0 ? next : posix.join(next, pending.toReversed().join('/')),
          following[0],
          pending.length,
        );
      if (stats.isSymbolicLink() && (followLast || pending.length > 0)) {
        if (++links > LIMITS.links) return { type: 'missing', realPath: next, problem: 'is a loop of links' };
        const target = readlinkSync(locate(next));
        following.push({ path: next, target, beyond: pending.length });
        pending.push(...target.split('/').reverse());
        if (target.startsWith('/')) current = '';
      } else {
        current = next;
      }
    }
    const stats = lstat(current || '/');
    return stats ? { type: 'found', realPath: current || '/', stats } : missing(path, current, undefined, 0);
  }

  return { resolve };
}

function missing(
  asked: string,
  realPath: string,
  link: { path: string; target: string; beyond: number } | undefined,
  namesLeft: number,
): Missing {
  if (!link || namesLeft < link.beyond) return { type: 'missing', realPath, problem: 'does not exist' };
  const { path, target } = link;
  const subject = link.beyond === 0 || asked === path ? 'is' : `lies under ${path},`;
  return {
    type: 'missing',
    realPath,
    problem: `${subject} a link to ${target}, which does not exist`,
    brokenLink: { path, target },
  };
}
