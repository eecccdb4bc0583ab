import { posix } from 'node:path';
import { place } from '../../../model/evidence.ts';
import { likelyMeant, listed } from '../../../model/text.ts';
import type { MountTable } from '../../system/mounts.ts';
import { containerdCni } from '../cni-folders.ts';
import { folderObstacle, storageObstacle } from '../disk-faults.ts';
import type { Fault } from '../fault.ts';
import { dotted, entriesOf, textOf } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import { withoutCri } from './cri-faults.ts';
import { disabledAt } from './reading.ts';

const BUILT_IN_SNAPSHOTTERS = ['overlayfs', 'native', 'btrfs', 'zfs', 'devmapper', 'blockfile', 'erofs'];

export function snapshotterFaults(containerd: Containerd, mounts?: MountTable): Fault[] {
  const { host, files, field, snapshotter, root, tables, traits } = containerd;
  const { value: name, source } = snapshotter;
  const id = `io.containerd.snapshotter.v1.${name}`;
  const proxies = files.flatMap((file) => entriesOf(field(file.root, 'proxy_plugins')).map(([key]) => key));
  if (name === '' || proxies.includes(name)) return [];
  const unusable = (reason: string, rest: Omit<Fault, 'summary' | 'message'>): Fault[] => [
    withoutCri(`containerd's snapshotter ${name} is unusable`, reason, rest),
  ];
  const known = [...BUILT_IN_SNAPSHOTTERS, ...(traits.secondGeneration ? [] : ['aufs']), ...proxies];
  if (source && !known.includes(name)) {
    const meant = likelyMeant(name, ['overlayfs', 'native', ...proxies]) ?? 'overlayfs';
    return unusable(`it has no snapshotter "${name}", only ${listed(known)}`, {
      evidence: [source],
      fix: `Set snapshotter = "${meant}" in ${place(source)}, or register ${name} under [proxy_plugins]. Then restart containerd.`,
      lasting: { kubespray: `containerd_snapshotter: ${meant}` },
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

export function cniFolderFaults(containerd: Containerd, mounts?: MountTable): Fault[] {
  const { configs } = containerdCni(containerd);
  const obstacle = folderObstacle(containerd.host, containerd.launch, configs, mounts);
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
