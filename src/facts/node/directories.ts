import { posix } from 'node:path';
import { exists, type Host, ifCaptured, ifSeen } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Attempt, attempt, type Fact, optional } from '../fact.ts';
import { flagPath } from '../kubelet/inputs.ts';
import type { KubeletSettings } from '../kubelet/settings.ts';
import { certainIn } from '../kubelet/tables/releases.ts';
import type { Launch } from '../launch/launch.ts';
import { makesFolderFirst, removesFirst, writesFirst } from '../launch/preparations.ts';
import { runtimeOverview } from '../runtime/overview.ts';
import { bootMounts } from '../system/fstab.ts';
import { type Mount, mounts } from '../system/mounts.ts';
import { thisNode } from './this-node.ts';

/** A directory that the kubelet or the runtime makes if need be, and writes to. */
export interface Directory {
  path: string;
  user: 'kubelet' | 'runtime';
  /** Nothing is written there until a pod starts. */
  forPodsOnly?: boolean;
  /** The kubelet makes it as it starts, even if only pods use it. */
  madeAtStart?: boolean;
  /** The kubelet's name for its file system, if it watches the free space there. */
  watchedAs?: 'nodefs' | 'imagefs';
  source?: Evidence;
}

export interface DirectoryReview extends Directory {
  /** What stands where the directory, or one above it, must be. */
  blocker?: { path: string; realPath: string; target?: string; hasOldCopy?: boolean };
  /** The real path of the directory, or of the nearest one above it that exists. */
  base: string;
  mount?: Mount;
}

const CONTAINER_LOGS = '/var/log/containers';

function kubeletDirectories(host: Host, kubelet: KubeletSettings): Directory[] {
  const { rootDir } = kubelet;
  const ofKubelet = (path: string, more: Partial<Directory> = {}): Directory => ({
    path,
    user: 'kubelet',
    ...more,
  });
  const logs = kubelet.get<string | undefined>('podLogsDir');
  const linksToNothing = ifSeen(() => host.readLink(CONTAINER_LOGS) !== undefined && !exists(host, CONTAINER_LOGS));
  const ownCertificate = kubelet.get('tlsCertFile').value && !kubelet.get('rotateCertificates').value;
  return [
    ofKubelet(rootDir, { watchedAs: 'nodefs', source: kubelet.flag('root-dir')?.source }),
    ...['pods', 'plugins', 'plugins_registry', 'pod-resources'].map((name) => ofKubelet(posix.join(rootDir, name))),
    // These two stay where they are, whatever --root-dir says.
    ofKubelet('/var/lib/kubelet/device-plugins'),
    ...(ownCertificate || flagPath(kubelet, 'cert-dir') ? [] : [ofKubelet('/var/lib/kubelet/pki')]),
    // The kubelet makes this one only if nothing is there, and can do without writing to it.
    ...(linksToNothing && certainIn({ since: '1.20' }, kubelet.version) ? [ofKubelet(CONTAINER_LOGS)] : []),
    ofKubelet(logs.value || '/var/log/pods', {
      forPodsOnly: true,
      madeAtStart: Boolean(logs.value),
      source: logs.source,
    }),
  ];
}

export const directoryReviews: Fact<Attempt<DirectoryReview>[]> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  const [table, overview] = await Promise.all([get(optional(mounts)), get(optional(runtimeOverview))]);
  const ofRuntime = (overview?.dataFolders ?? []).map(
    ({ value, source }, index): Directory => ({
      path: value,
      source,
      user: 'runtime',
      watchedAs: index === 0 ? 'imagefs' : undefined,
    }),
  );
  const separate = (): Mount[] => [...(table?.all ?? []), ...bootMounts(host)].filter(({ point }) => point !== '/');
  const review = (directory: Directory): DirectoryReview => {
    const { blocker, base, realPath } = walk(host, directory.path);
    const elsewhere =
      blocker?.target && !host.live && separate().find(({ point }) => `${realPath}/`.startsWith(`${point}/`));
    if (elsewhere && host.list(elsewhere.point).length === 0) {
      throw new NotCaptured(`${blocker.path} links into ${elsewhere.point}, which was not captured`);
    }
    const stays = blocker && !isMended(kubelet.launch, blocker.path, realPath);
    const forPodsOnly = directory.forPodsOnly && !(directory.madeAtStart && base !== realPath);
    return { ...directory, forPodsOnly, blocker: stays ? blocker : undefined, base, mount: table?.holding(realPath) };
  };
  return Promise.all(
    [...kubeletDirectories(host, kubelet), ...ofRuntime].map((directory) => get(attempt(() => review(directory)))),
  );
};

function walk(host: Host, path: string): Pick<DirectoryReview, 'blocker' | 'base'> & { realPath: string } {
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
    const hasOldCopy = ifCaptured(() => exists(host, `${at}.old`));
    return { blocker: { path: at, realPath, target, hasOldCopy }, base, realPath };
  }
  return { base, realPath: base };
}

function isMended(launch: Launch, path: string, realPath: string): boolean {
  const makesTarget = realPath !== path && makesFolderFirst(launch, realPath);
  return Boolean(makesTarget || removesFirst(launch, path) || writesFirst(launch, path));
}
