import { parseCpuSet, parseQuantity } from '../syntax/go-values.ts';
import { lastFlag } from './inputs.ts';
import type { KubeletSettings } from './settings.ts';
import type { MemoryReservation } from './syntax/flag-values.ts';
import type { Setting } from './values.ts';

export type Resource = 'cpu' | 'memory' | 'ephemeral-storage';

/** What the kubelet keeps from pods, in CPUs or bytes, and the settings that add up to it. */
export interface Reserved {
  total: number;
  parts: Setting<string>[];
}

const EVICTION_SIGNAL: Partial<Record<Resource, string>> = {
  memory: 'memory.available',
  'ephemeral-storage': 'nodefs.available',
};

export const RESERVATIONS = [
  { enforcement: 'system-reserved', amounts: 'systemReserved', cgroup: 'systemReservedCgroup' },
  { enforcement: 'kube-reserved', amounts: 'kubeReserved', cgroup: 'kubeReservedCgroup' },
] as const;

export function isEnforced({ get }: KubeletSettings, enforcement: string): boolean {
  return get<string[]>('enforceNodeAllocatable').value.some(
    (item) => item.replace('-compressible', '') === enforcement,
  );
}

export function percentage(text: string): number | undefined {
  return /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?%+$/i.test(text) ? Number.parseFloat(text) : undefined;
}

export function reservedCpus(kubelet: KubeletSettings): Set<number> {
  return parseCpuSet(kubelet.get<string | undefined>('reservedSystemCPUs').value ?? '') ?? new Set();
}

/** The total is NaN where a part cannot be parsed, so that no comparison holds. */
export function reservedOf(kubelet: KubeletSettings, resource: Resource, capacity: number): Reserved {
  const cpuList = kubelet.get<string>('reservedSystemCPUs');
  if (resource === 'cpu' && cpuList.value)
    return { total: parseCpuSet(cpuList.value)?.size ?? Number.NaN, parts: [cpuList] };
  const ignoresEviction = lastFlag(kubelet, 'experimental-allocatable-ignore-eviction')?.value;
  const threshold = ignoresEviction ? undefined : kubelet.map('evictionHard').get(EVICTION_SIGNAL[resource] ?? '');
  const parts = [
    ...RESERVATIONS.flatMap(({ amounts }) => kubelet.map(amounts).get(resource) ?? []),
    // 100% switches a threshold off.
    ...(threshold && threshold.value !== '100%' ? [threshold] : []),
  ];
  const amounts = parts.map(
    ({ value }) => parseQuantity(value) ?? ((percentage(value) ?? Number.NaN) / 100) * capacity,
  );
  return { total: Number(amounts.reduce((sum, amount) => sum + amount, 0).toFixed(6)), parts };
}

/** The bytes of ordinary memory that reservedMemory gives each NUMA node. */
export function reservedByNode(kubelet: KubeletSettings): Map<number, number> {
  const items = kubelet.get<MemoryReservation[] | undefined>('reservedMemory').value ?? [];
  return new Map(
    items.flatMap(({ numaNode = 0, limits = {} }) =>
      'memory' in limits ? [[numaNode, parseQuantity(String(limits.memory)) ?? 0]] : [],
    ),
  );
}
