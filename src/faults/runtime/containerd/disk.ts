import { posix } from 'node:path';
import { containerdCni } from '../../../facts/runtime/containerd/cni.ts';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { disabledAt } from '../../../facts/runtime/containerd/loaded.ts';
import { dotted, entriesOf, textOf } from '../../../facts/runtime/syntax/node.ts';
import type { MountTable } from '../../../facts/system/mounts.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { likelyMeant, listed } from '../../../model/text.ts';
import { directoryObstacle, storageObstacle } from '../disk.ts';
import { type Details, rewrite } from '../wording.ts';
import { withoutCri } from './cri.ts';

const BUILT_IN_SNAPSHOTTERS = ['overlayfs', 'native', 'btrfs', 'zfs', 'devmapper', 'blockfile', 'erofs'];

function proxiesOf({ files, field }: Containerd): string[] {
  return files.flatMap((file) => entriesOf(field(file.root, 'proxy_plugins')).map(([key]) => key));
}

export function knownSnapshotters(containerd: Containerd): string[] {
  return [...BUILT_IN_SNAPSHOTTERS, ...(containerd.traits.secondGeneration ? [] : ['aufs']), ...proxiesOf(containerd)];
}

export function snapshotterFaults(containerd: Containerd, mounts?: MountTable): Problem[] {
  const { host, field, snapshotter, root, tables, traits } = containerd;
  const { value: name, source } = snapshotter;
  const id = `io.containerd.snapshotter.v1.${name}`;
  const proxies = proxiesOf(containerd);
  // containerd 1.x takes an empty name for its default.
  if ((name === '' && !traits.secondGeneration) || proxies.includes(name)) return [];
  const unusable = (reason: string, rest: Partial<Details>): Problem[] => [
    withoutCri(`containerd's snapshotter ${name || '""'} is unusable`, reason, {
      cause: 'snapshotter-unavailable',
      ...rest,
    }),
  ];
  const known = knownSnapshotters(containerd);
  if (source && !known.includes(name)) {
    const meant = likelyMeant(name, ['overlayfs', 'native', ...proxies]);
    const value = meant ?? 'overlayfs';
    return unusable(`it has no snapshotter "${name}", only ${listed(known)}`, {
      evidence: [source],
      fix: {
        text: `Set snapshotter = "${value}" in ${place(source)}. Then restart containerd.`,
        steps: meant ? rewrite(source, `"${name}"`, `"${meant}"`) : undefined,
        alternatives: name ? [`Register ${name} under [proxy_plugins].`] : [],
        setting: { key: 'containerd.snapshotter', value },
      },
    });
  }
  const off = disabledAt(containerd, id);
  if (off)
    return unusable(`its snapshotter, ${name}, is disabled`, {
      evidence: [off, source],
      fix: `Take it out of disabled_plugins in ${place(off)}.`,
    });
  if (name === 'devmapper' && !field(tables.get(id), 'pool_name')?.value) {
    return unusable('the devmapper snapshotter has no pool_name', {
      evidence: [source],
      fix: `Name a thin pool under [${dotted(['plugins', id])}], or use overlayfs.`,
    });
  }
  const own = textOf(field(tables.get(id), 'root_path'));
  const obstacle = storageObstacle(
    host,
    snapshotter,
    own.value ? own : { ...root, value: posix.join(root.value, id) },
    mounts,
  );
  if (!obstacle) return [];
  const { reason, ...rest } = obstacle;
  if (name !== 'overlayfs') return unusable(reason, rest);
  return [
    {
      stops: 'pods',
      summary: "containerd's snapshotter overlayfs is unusable",
      message: `No pod will start, because ${reason}.`,
      ...rest,
    },
  ];
}

export function cniDirectoryFaults(containerd: Containerd, mounts?: MountTable): Problem[] {
  const { configs } = containerdCni(containerd);
  const obstacle = directoryObstacle(containerd.host, containerd.launch, configs, 'cni-directory-unusable', mounts);
  if (!obstacle) return [];
  const { reason, ...rest } = obstacle;
  return [
    withoutCri(
      `containerd cannot make ${configs.value}`,
      `it cannot make its CNI conf_dir, ${configs.value}: ${reason}`,
      rest,
    ),
  ];
}
