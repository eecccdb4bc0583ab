import { realpathSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { NotCaptured, UsageError } from '../model/errors.ts';
import type { ChosenDeployment } from '../model/report.ts';
import { diskFiles } from './disk.ts';
import { exists, type Files } from './host.ts';
import { DEPLOYMENT, defaultDeployment, linkedDeployments } from './ostree.ts';
import type { Locate } from './resolve.ts';

/** Where a host's files lie on this machine. */
export interface Tree {
  /** The directory that is the host's `/`. Empty for this machine's own. */
  root: string;
  /** The directory that holds all of the host. */
  top: string;
  locate: Locate;
  /** On an OSTree disk. */
  deployment?: ChosenDeployment;
}

export function plainTree(root: string): Tree {
  return { root, top: root, locate: (realPath) => root + realPath };
}

/** What `--root` names: a host's root directory, an OSTree sysroot, or a deployment in one. */
export function treeAt(directory: string): Tree {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--root ${directory} is not a folder`);
  const root = realpathSync(directory).replace(/\/$/, '');
  const named = new RegExp(`${DEPLOYMENT.source}$`).exec(root);
  if (named) return asBooted(root.slice(0, named.index), { path: `/sysroot${named[0]}`, chosenAs: 'named' });
  const files = diskFiles(root);
  const deployment = files.list('/etc').length === 0 ? chooseDeployment(files) : undefined;
  return deployment ? asBooted(root, { ...deployment, path: `/sysroot${deployment.path}` }) : plainTree(root);
}

function chooseDeployment(sysroot: Files): ChosenDeployment | undefined {
  const byDefault = defaultDeployment(sysroot);
  if (byDefault) return { path: byDefault, chosenAs: 'default' };
  // CoreOS keeps the boot entries on a partition of their own, which is seldom mounted too.
  const madeAt = (path: string): number => {
    const origin = sysroot.stat(`${path}.origin`);
    return origin.type === 'missing' ? 0 : origin.modified;
  };
  const [path, other] = linkedDeployments(sysroot).sort((a, b) => madeAt(b) - madeAt(a));
  return path ? { path, chosenAs: other ? 'newest' : 'only' } : undefined;
}

/** Lays the disk out as the boot does: the deployment is `/`, and /var is the one that all deployments share. */
function asBooted(top: string, deployment: ChosenDeployment): Tree {
  const root = top + deployment.path.slice('/sysroot'.length);
  const sysroot = diskFiles(top);
  const inSysroot = (path: string): string => top + sysroot.stat(path).realPath;
  const shared = inSysroot(posix.join(root.slice(top.length), '../../var'));
  const device = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.dev;
  const isMounted = (path: string): boolean => ![undefined, device(root)].includes(device(path));
  const mounts = Object.entries({
    '/sysroot': top || '/',
    '/boot': inSysroot('/boot'),
    '/var': hasVarPartition(diskFiles(root))
      ? [inSysroot(`${root.slice(top.length)}/var`), shared].find(isMounted)
      : shared,
  });
  function locate(realPath: string): string {
    const [point, local] = mounts.find(([one]) => `${realPath}/`.startsWith(`${one}/`)) ?? ['', root];
    if (local === undefined)
      throw new NotCaptured(`this host keeps /var on a file system of its own, which is not mounted at ${shared}`);
    return local + realPath.slice(point.length);
  }
  return { root, top, locate, deployment };
}

function hasVarPartition(deployment: Files): boolean {
  const fstab = deployment.read('/etc/fstab').text ?? '';
  return (
    exists(deployment, '/etc/systemd/system/var.mount') || /^[ \t]*[^#\s]+[ \t]+\/var\/?[ \t](?!.*bind)/m.test(fstab)
  );
}
