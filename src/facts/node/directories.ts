import { posix } from 'node:path';
import { type Host, ifCaptured } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Effect } from '../../model/finding.ts';
import { type Attempt, attempt, type Fact, optional } from '../fact.ts';
import { flagPath } from '../kubelet/inputs.ts';
import type { KubeletSettings } from '../kubelet/settings.ts';
import type { Launch } from '../launch/launch.ts';
import { makesFolderFirst, removesFirst, writesFirst } from '../launch/preparations.ts';
import { runtimeOverview } from '../runtime/overview.ts';
import { bootMounts } from '../system/fstab.ts';
import { type Mount, mounts } from '../system/mounts.ts';
import { thisNode } from './this-node.ts';

/** A folder that the kubelet or the runtime makes if need be, and writes to. */
export interface Folder {
  path: string;
  user: 'the kubelet' | 'the runtime';
  /** What stops if it cannot be written. */
  effect: Effect;
  /** The kubelet makes it as it starts, so it exits if it cannot, whatever `effect` says. */
  madeAtStart?: boolean;
  /** The kubelet's name for its file system, if it watches the free space there. */
  watchedAs?: 'nodefs' | 'imagefs';
  source?: Evidence;
}

export interface FolderReview extends Folder {
  /** What stands where the folder, or one above it, must be. */
  obstacle?: { path: string; realPath: string; target?: string };
  /** The real path of the folder, or of the nearest one above it that exists. */
  base: string;
  mount?: Mount;
}

function kubeletFolders(kubelet: KubeletSettings): Folder[] {
  const { rootDir } = kubelet;
  const ofKubelet = (path: string, more: Partial<Folder> = {}): Folder => ({
    path,
    user: 'the kubelet',
    effect: 'kubelet',
    ...more,
  });
  const logs = kubelet.get<string | undefined>('podLogsDir');
  const ownCertificate = kubelet.get('tlsCertFile').value && !kubelet.get('rotateCertificates').value;
  return [
    ofKubelet(rootDir, { watchedAs: 'nodefs', source: kubelet.flag('root-dir')?.source }),
    ...['pods', 'plugins', 'plugins_registry', 'pod-resources'].map((name) => ofKubelet(posix.join(rootDir, name))),
    // These two stay where they are, whatever --root-dir says.
    ofKubelet('/var/lib/kubelet/device-plugins'),
    ...(ownCertificate || flagPath(kubelet, 'cert-dir') ? [] : [ofKubelet('/var/lib/kubelet/pki')]),
    ofKubelet(logs.value || '/var/log/pods', { effect: 'pods', madeAtStart: Boolean(logs.value), source: logs.source }),
  ];
}

export const folderReviews: Fact<Attempt<FolderReview>[]> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  const [table, overview] = await Promise.all([get(optional(mounts)), get(optional(runtimeOverview))]);
  const ofRuntime = (overview?.dataFolders ?? []).map(
    ({ value, source }, index): Folder => ({
      path: value,
      source,
      user: 'the runtime',
      effect: 'kubelet',
      watchedAs: index === 0 ? 'imagefs' : undefined,
    }),
  );
  const separate = (): Mount[] => [...(table?.all ?? []), ...bootMounts(host)].filter(({ point }) => point !== '/');
  const review = (folder: Folder): FolderReview => {
    const { obstacle, base, realPath } = walk(host, folder.path);
    const elsewhere =
      obstacle?.target && !host.live && separate().find(({ point }) => `${realPath}/`.startsWith(`${point}/`));
    if (elsewhere && host.list(elsewhere.point).length === 0) {
      throw new NotCaptured(`${obstacle.path} links into ${elsewhere.point}, which was not captured`);
    }
    const stays = obstacle && !isMended(kubelet.launch, obstacle.path, realPath);
    const effect = folder.madeAtStart && base !== realPath ? 'kubelet' : folder.effect;
    return { ...folder, effect, obstacle: stays ? obstacle : undefined, base, mount: table?.holding(realPath) };
  };
  return Promise.all([...kubeletFolders(kubelet), ...ofRuntime].map((folder) => get(attempt(() => review(folder)))));
};

function walk(host: Host, path: string): Pick<FolderReview, 'obstacle' | 'base'> & { realPath: string } {
  let [at, base] = ['/', '/'];
  const parts = path.split('/').filter(Boolean);
  for (const [index, part] of parts.entries()) {
    at = posix.join(at, part);
    const entry = ifCaptured(() => host.stat(at));
    if (entry?.type === 'directory') {
      base = entry.realPath;
      continue;
    }
    const target = entry?.type === 'missing' ? host.readLink(at) : undefined;
    if (!entry || (entry.type === 'missing' && !target))
      return { base, realPath: posix.join(base, ...parts.slice(index)) };
    const { realPath } = entry;
    return { obstacle: { path: at, realPath, target }, base, realPath };
  }
  return { base, realPath: base };
}

function isMended(launch: Launch, path: string, realPath: string): boolean {
  const makesTarget = realPath !== path && makesFolderFirst(launch, realPath);
  return Boolean(makesTarget || removesFirst(launch, path) || writesFirst(launch, path));
}
