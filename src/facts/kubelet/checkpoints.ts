import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { VersionRange } from '../../model/version.ts';
import { isRecord } from '../../model/yaml.ts';
import type { Fact } from '../fact.ts';
import { removesFirst, writesFirst } from '../launch/preparations.ts';
import { parseCpuSet } from '../syntax/go-values.ts';
import { jsonValue } from '../syntax/json-value.ts';
import { serviceNamed } from '../systemd/service.ts';
import { listSetting } from '../systemd/unit.ts';
import { kubeletUnit } from './launch.ts';
import { kubeletSettings } from './settings.ts';
import { certainIn } from './tables/releases.ts';

/** A checkpoint without the names of the node's pods. */
export interface CheckpointContent {
  /** Completes "PATH ...", if the kubelet cannot load it. */
  damage?: string;
  policy?: string;
  /** The CPU manager's pool of shared CPUs, and the CPUs of each container that has its own. */
  shared?: string;
  assigned?: string[];
  checksumHolds?: boolean;
  /** The memory manager's reserved bytes, by NUMA node. */
  reservedMemory?: Record<string, number>;
}

export interface Checkpoint extends CheckpointContent {
  name: string;
  path: string;
  /** The command that removes or rewrites it before the kubelet starts. */
  clearedBy?: Evidence;
}

/** The files that the kubelet must be able to load if they exist, and the gate under which it reads each. */
const FILES: readonly (VersionRange & { name: string; gate?: string })[] = [
  { name: 'cpu_manager_state' },
  { name: 'memory_manager_state', gate: 'MemoryManager', since: '1.21' },
  { name: 'dra_manager_state', gate: 'DynamicResourceAllocation', since: '1.27' },
  { name: 'pod_status_manager_state', gate: 'InPlacePodVerticalScaling', since: '1.27', before: '1.33' },
  { name: 'allocated_pods_state', gate: 'InPlacePodVerticalScaling', since: '1.33' },
  { name: 'actuated_pods_state', gate: 'InPlacePodVerticalScaling', since: '1.33' },
];

const checkpointContent: Digest<string, CheckpointContent | null> = {
  id: 'kubelet-checkpoint',
  compute(files, path) {
    const read = files.read(path);
    if (read.text === undefined) return read.missing ? null : { damage: read.problem };
    if (read.text.trim() === '') return { damage: 'is empty' };
    const state = jsonValue(read.text);
    if (!isRecord(state))
      return { damage: read.text.includes('\0') ? 'holds NUL bytes' : 'is not a whole JSON object' };
    const policy = typeof state.policyName === 'string' ? state.policyName : undefined;
    return { policy, ...(path.endsWith('cpu_manager_state') ? cpuState(state) : memoryState(state)) };
  },
};

function cpuState({
  policyName = '',
  defaultCpuSet = '',
  entries,
  podEntries,
  checksum,
}: Record<string, unknown>): CheckpointContent {
  const pods = isRecord(entries) ? entries : {};
  const assigned = Object.values(pods)
    .flatMap((pod) => (isRecord(pod) ? Object.values(pod) : [pod]))
    // From 1.36 a pod as a whole may hold CPUs that none of its containers does.
    .concat(
      Object.values(isRecord(podEntries) ? podEntries : {}).flatMap((pod) => (isRecord(pod) ? (pod.cpuSet ?? []) : [])),
    )
    .map(String);
  const shared = String(defaultCpuSet);
  if ([shared, ...assigned].some((cpus) => !parseCpuSet(cpus)))
    return { damage: 'holds a list of CPUs that cannot be parsed' };
  // The kubelet hashes a Go dump of the checkpoint. Older releases kept one level of entries, newer ones keep two.
  const sums = ['map[string]string', 'map[string]map[string]string'].map((type) =>
    fnv32(
      `(*state.CPUManagerCheckpoint){PolicyName:(string)${policyName} DefaultCPUSet:(string)${shared} Entries:(${type})${goDump(pods, 2)} Checksum:(checksum.Checksum)0}`,
    ),
  );
  return { shared, assigned, checksumHolds: !checksum || sums.includes(Number(checksum)) };
}

function goDump(value: unknown, depth: number): string {
  if (!isRecord(value) || depth === 0) return String(value);
  return `map[${Object.keys(value)
    .sort()
    .map((key) => `${key}:${goDump(value[key], depth - 1)}`)
    .join(' ')}]`;
}

function fnv32(text: string): number {
  return Buffer.from(text).reduce((hash, byte) => Math.imul(hash ^ byte, 0x0100_0193) >>> 0, 0x811c_9dc5);
}

function memoryState({ machineState }: Record<string, unknown>): CheckpointContent {
  const nodes = Object.entries(isRecord(machineState) ? machineState : {});
  const reserved = (node: unknown): number =>
    Number(
      (node as { memoryMap?: { memory?: { systemReserved?: number } } } | null)?.memoryMap?.memory?.systemReserved ?? 0,
    );
  return { reservedMemory: Object.fromEntries(nodes.map(([id, node]) => [id, reserved(node)])) };
}

/** The checkpoints that exist, out of those that this kubelet reads. */
export const checkpoints: Fact<Checkpoint[]> = async ({ host, get }) => {
  const { rootDir, version, gate, launch } = await get(kubeletSettings);
  // A start that fails over a checkpoint is followed by these commands, and then by another start.
  const afterStop = listSetting((await get(serviceNamed(await get(kubeletUnit)))).settings, 'Service', 'ExecStopPost');
  return FILES.filter((file) => certainIn(file, version) && (!file.gate || gate(file.gate)?.value)).flatMap(
    ({ name }) => {
      const path = `${rootDir}/${name}`;
      const content = host.digest(checkpointContent, path);
      const clearedBy = (
        removesFirst(launch, path) ??
        writesFirst(launch, path) ??
        afterStop.find(({ value }) => /\brm /.test(value) && value.includes(path))
      )?.source;
      return content ? [{ ...content, name, path, clearedBy }] : [];
    },
  );
};
