import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LIMITS } from '../model/limits.ts';

const [STICKY, WRITABLE_BY_OTHERS] = [0o1000, 0o022];

/**
 * Says why someone other than root and the caller could change what `path`, on this machine, holds. Every folder and
 * link on the way counts. Returns undefined when nobody could.
 */
export function distrust(path: string): string | undefined {
  const pending = resolve(path).split('/').reverse();
  let [current, links] = ['/', 0];
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    current = join(current, name);
    const stats = lstatSync(current, { throwIfNoEntry: false });
    if (!stats) return `${current} does not exist`;
    const doubt = doubtAbout(current, stats, pending.length === 0);
    if (doubt) return doubt;
    if (!stats.isSymbolicLink()) continue;
    if (++links > LIMITS.links) return `${current} is a loop of links`;
    const target = readlinkSync(current);
    pending.push(...target.split('/').reverse());
    current = target.startsWith('/') ? '/' : dirname(current);
  }
  return undefined;
}

function doubtAbout(path: string, stats: Stats, isLast: boolean): string | undefined {
  if (stats.uid !== 0 && stats.uid !== process.getuid?.()) return `${path} belongs to user ${stats.uid}`;
  // In a sticky folder others can add names, but cannot replace ours.
  const shielded = stats.isSymbolicLink() || (stats.isDirectory() && (stats.mode & STICKY) !== 0 && !isLast);
  return (stats.mode & WRITABLE_BY_OTHERS) === 0 || shielded
    ? undefined
    : `${path} can be written by others (chmod go-w it)`;
}
