import { ifCaptured } from '../../host/host.ts';
import { type Fact, optional } from '../fact.ts';
import { parseCpuSet } from '../syntax/go-values.ts';
import { capacity } from '../system/capacity.ts';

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
