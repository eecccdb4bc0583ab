import { ifCaptured } from '../../host/host.ts';
import { type Fact, optional } from '../fact.ts';
import { watchedSpace } from '../node/file-systems.ts';
import { parseCpuSet } from '../syntax/go-values.ts';
import { capacity } from '../system/capacity.ts';
import { reservedOf } from './reserved.ts';
import { kubeletSettings } from './settings.ts';

/** What the kubelet will find in this machine. Each part is absent where a tree does not hold it. */
export interface Machine {
  cpus?: Set<number>;
  numaNodes?: Set<number>;
  /** In bytes. */
  memory?: number;
}

export const machineResources: Fact<Machine> = async ({ host, get }) => {
  const known = await get(optional(capacity));
  const nodes = ifCaptured(() => host.read('/sys/devices/system/node/online'))?.text?.trim();
  return {
    cpus: known && new Set(known.onlineCpus),
    memory: known?.memoryBytes,
    numaNodes: nodes ? parseCpuSet(nodes) : undefined,
  };
};

/** The bytes of the file system under the kubelet's root folder. Asked only where a fixed amount of it is reserved. */
export const storageCapacity: Fact<number | undefined> = async ({ get }) => {
  if (!(reservedOf(await get(kubeletSettings), 'ephemeral-storage', 0).total > 0)) return undefined;
  return (await get(watchedSpace)).find(({ folder }) => folder.watchedAs === 'nodefs')?.bytes.total;
};
