import { type Host, ifCaptured } from '../../host/host.ts';
import type { Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { parseCpuSet } from './syntax/go-values.ts';

/** What the kubelet will find in this machine. Each part is absent where a tree does not hold it. */
export interface Capacity {
  cpus?: Sourced<Set<number>>;
  numaNodes?: Sourced<Set<number>>;
  /** In bytes. */
  memory?: Sourced<number>;
  /** The size of the filesystem under the root folder, in bytes. Only a live host tells it. */
  storage?: Sourced<number>;
}

function numberList(host: Host, path: string): Sourced<Set<number>> | undefined {
  const text = ifCaptured(() => host.read(path))?.text?.trim();
  const value = text ? parseCpuSet(text) : undefined;
  return value && { value, source: { path, text } };
}

export const capacity: Fact<Capacity> = ({ host }) => {
  const [text, kib] = /^MemTotal:\s+(\d+) kB/m.exec(ifCaptured(() => host.read('/proc/meminfo'))?.text ?? '') ?? [];
  return {
    cpus: numberList(host, '/sys/devices/system/cpu/online'),
    numaNodes: numberList(host, '/sys/devices/system/node/online'),
    memory: kib ? { value: Number(kib) * 1024, source: { path: '/proc/meminfo', text } } : undefined,
  };
};
