import { type Files, ifCaptured } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Fact } from '../fact.ts';
import { parseCpuSet } from '../syntax/go-values.ts';
import { kernelFile } from './kernel-files.ts';

/** What the kubelet reports as the node's capacity, from the files that it reads. */
export interface Capacity {
  onlineCpus: number[];
  memoryBytes: number;
}

export const capacity: Fact<Capacity> = ({ host }) => {
  const kibibytes = /^MemTotal:\s*(\d+)/m.exec(kernelFile(host, '/proc/meminfo'))?.[1];
  const onlineCpus = readOnlineCpus(host);
  if (kibibytes === undefined || onlineCpus.length === 0) throw new CannotLook('the CPUs and memory are not known');
  return { onlineCpus, memoryBytes: Number(kibibytes) * 1024 };
};

function readOnlineCpus(files: Files): number[] {
  const online = parseCpuSet(ifCaptured(() => files.read('/sys/devices/system/cpu/online').text)?.trim() ?? '');
  if (online?.size) return [...online];
  return [...kernelFile(files, '/proc/cpuinfo').matchAll(/^processor\s*:?\s*(\d+)/gm)].map(([, id]) => Number(id));
}
