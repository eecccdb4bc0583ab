import { type Files, ifCaptured } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Fact } from '../fact.ts';
import { kernelFile } from './kernel-files.ts';

/** What the kubelet reports as the node's capacity, from the files that it reads. */
export interface Capacity {
  onlineCpus: number[];
  memoryBytes: number;
}

/** The kernel's own ceiling. */
const MOST_CPUS = 8192;

export const capacity: Fact<Capacity> = ({ host }) => {
  const kibibytes = /^MemTotal:\s*(\d+)/m.exec(kernelFile(host, '/proc/meminfo'))?.[1];
  const onlineCpus = readOnlineCpus(host);
  if (kibibytes === undefined || onlineCpus.length === 0) throw new CannotLook('the CPUs and memory are not known');
  return { onlineCpus, memoryBytes: Number(kibibytes) * 1024 };
};

function readOnlineCpus(files: Files): number[] {
  const list = ifCaptured(() => files.read('/sys/devices/system/cpu/online').text);
  if (!list?.trim()) {
    return [...kernelFile(files, '/proc/cpuinfo').matchAll(/^processor\s*:?\s*(\d+)/gm)].map(([, id]) => Number(id));
  }
  return [...list.matchAll(/(\d+)(?:-(\d+))?/g)].slice(0, MOST_CPUS).flatMap(([, first, last = first]) => {
    const length = Math.min(Number(last), MOST_CPUS - 1) - Number(first) + 1;
    return Array.from({ length }, (_, offset) => Number(first) + offset);
  });
}
