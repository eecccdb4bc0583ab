import { posix } from 'node:path';
import type { Launch } from '../../facts/launch/launch.ts';
import { makesFolderFirst } from '../../facts/launch/preparations.ts';
import { linesOf } from '../../facts/system/kernel-files.ts';
import type { MountTable } from '../../facts/system/mounts.ts';
import { expandGlob } from '../../host/glob.ts';
import { exists, type Files, ifCaptured } from '../../host/host.ts';
import type { CauseId } from '../../model/causes/index.ts';
import { type Evidence, place, type Sourced } from '../../model/evidence.ts';
import { makeDirectory, remove, replaceLine, run } from '../../model/fix.ts';
import type { Details } from './wording.ts';

/** `reason` completes "... because". */
export type Obstacle = { reason: string } & Details;

/** On an ostree disk that has not booted these lead nowhere, until systemd-tmpfiles makes their targets. */
const MADE_AT_BOOT = ['/opt', '/usr/local', '/srv', '/mnt', '/var/run'];

/** Why a daemon cannot make a directory that it makes at each start. */
export function directoryObstacle(
  host: Files,
  launch: Launch,
  directory: Sourced<string>,
  cause: CauseId,
  mounts?: MountTable,
): Obstacle | undefined {
  const path = posix.resolve('/', directory.value);
  const entry = ifCaptured(() => host.stat(path));
  if (!entry || entry.type === 'directory') return undefined;
  const link = entry.type === 'missing' ? entry.brokenLink : undefined;
  if (link) {
    const target = ifCaptured(() => host.stat(link.path).realPath) ?? link.target;
    if (MADE_AT_BOOT.includes(link.path) || target.startsWith('/run/') || makesFolderFirst(launch, target))
      return undefined;
    const unlink = `Remove the link ${link.path}, so that a real directory can be made there.`;
    return {
      cause,
      reason: `${link.path} is a link to ${link.target}, which does not exist`,
      evidence: [{ path: link.path, text: `a link to ${link.target}` }, directory.source],
      fix: target.startsWith('/usr/')
        ? { text: unlink, steps: [remove(link.path)] }
        : { text: `Make ${target}.`, steps: [makeDirectory(target)], alternatives: [unlink] },
    };
  }
  for (let part = path; part !== '/'; part = posix.dirname(part)) {
    if (ifCaptured(() => host.stat(part).type) !== 'file') continue;
    return {
      cause,
      reason: `${part} is a file`,
      evidence: [{ path: part }, directory.source],
      fix: { text: `Move the file ${part} out of the way.`, restores: true },
    };
  }
  const mount = mounts?.holding(entry.realPath);
  if (mount?.point !== '/usr' || !mount.options.includes('ro') || !directory.source) return undefined;
  // A copy without /usr/bin holds only chosen parts of /usr.
  if (!ifCaptured(() => exists(host, '/usr/bin'))) return undefined;
  return {
    cause,
    reason: 'it does not exist, and /usr is read-only',
    evidence: [directory.source, mount.source],
    fix: `Take ${directory.value} out of ${place(directory.source)}.`,
  };
}

/** overlayfs cannot keep its upper layer on these. */
const NO_UPPER_LAYER = ['overlay', 'aufs', 'nfs', 'nfs4', 'cifs', 'ecryptfs', 'vfat', 'exfat'];

/** Why an overlay, btrfs or zfs storage driver cannot work in the directory `data`. */
export function storageObstacle(
  host: Files,
  driver: Sourced<string>,
  data: Sourced<string>,
  mounts?: MountTable,
): Obstacle | undefined {
  const isOverlay = /^overlay(?:fs|2)?$/.test(driver.value);
  const block = isOverlay ? overlayBlock(host) : undefined;
  if (block) {
    return {
      cause: 'overlay-unusable',
      reason: `the kernel has no overlay file system, and ${place(block)} keeps its module from loading`,
      evidence: [block, driver.source],
      fix: {
        text: 'Remove that line, and run modprobe overlay.',
        steps: [replaceLine(block), run('modprobe', 'overlay')],
      },
    };
  }
  const mount = mounts?.holding(ifCaptured(() => host.stat(data.value).realPath) ?? data.value);
  if (!mount) return undefined;
  const needsOwnKind = driver.value === 'btrfs' || driver.value === 'zfs';
  if (isOverlay ? !NO_UPPER_LAYER.includes(mount.type) : !needsOwnKind || mount.type === driver.value) return undefined;
  return {
    cause: isOverlay ? 'overlay-unusable' : 'snapshotter-unavailable',
    reason: `${driver.value} cannot work in ${data.value}, which lies on ${mount.type}`,
    evidence: [driver.source, data.source, mount.source],
    fix: `Mount ${isOverlay ? 'an ext4 or xfs' : `a ${driver.value}`} file system there, or choose a driver that works on ${mount.type}.`,
  };
}

/** Hardening guides forbid unused file systems this way, and some list overlay among them. */
function overlayBlock(host: Files): Evidence | undefined {
  const offered = ifCaptured(() => host.read('/proc/filesystems').text);
  if (offered === undefined || /\boverlay$/m.test(offered)) return undefined;
  return expandGlob(host, '/etc/modprobe.d/*.conf')
    .flatMap((path) => linesOf(path, host.read(path).text))
    .find(({ text }) => /^install\s+overlay\s+\S*\/(?:true|false)$/.test(text));
}
