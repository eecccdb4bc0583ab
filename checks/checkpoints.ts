import { defineCheck, orElse } from '../src/facts/check.ts';
import { type Checkpoint, checkpoints } from '../src/facts/kubelet/checkpoints.ts';
import { type Machine, machineResources } from '../src/facts/kubelet/machine.ts';
import { reservedByNode, reservedCpus } from '../src/facts/kubelet/reserved.ts';
import { type KubeletSettings, kubeletSettings } from '../src/facts/kubelet/settings.ts';
import { certainIn, SINCE } from '../src/facts/kubelet/tables/releases.ts';
import { cpuSetText, parseBool, parseCpuSet } from '../src/facts/syntax/go-values.ts';
import { settingText } from '../src/faults/kubelet/wording.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { pass } from '../src/model/finding.ts';
import { move, restart } from '../src/model/fix.ts';
import { sizeText } from '../src/model/limits.ts';
import type { Problem } from '../src/model/problem.ts';
import { listed } from '../src/model/text.ts';

interface Conflict {
  /** None for a file that is damaged. */
  summary?: string;
  /** Completes "PATH ...". */
  problem: string;
  source?: Evidence;
}

const POLICIES: Readonly<
  Record<string, { key: string; valid: readonly unknown[]; staticConflict: typeof conflictOf }>
> = {
  cpu_manager_state: { key: 'cpuManagerPolicy', valid: ['none', 'static'], staticConflict: cpuConflict },
  memory_manager_state: { key: 'memoryManagerPolicy', valid: ['None', 'Static'], staticConflict: memoryConflict },
};

export default defineCheck({
  id: 'checkpoints',
  title: "the kubelet's saved state fits its config and this machine",
  needs: { kubelet: kubeletSettings, saved: checkpoints, machine: machineResources },
  judge({ kubelet, saved, machine }) {
    const kept = saved.filter(({ clearedBy }) => !clearedBy);
    const outcomes = kept.flatMap((checkpoint): Problem | [] => {
      const conflict = conflictOf(checkpoint, kubelet, machine);
      if (!conflict) return [];
      const { path, name } = checkpoint;
      return {
        cause: conflict.summary ? 'checkpoint-stale' : 'checkpoint-corrupt',
        stops: 'kubelet',
        summary: `${name} ${conflict.summary ?? 'is damaged'}`,
        message: `The kubelet will exit at start, because its checkpoint ${path} ${conflict.problem}.`,
        evidence: [{ path }, conflict.source],
        fix: {
          text: `Move ${path} aside, and restart the kubelet, which writes the file anew.`,
          steps: [move(path, `${path}.old`), restart('kubelet')],
          disrupts: 'The kubelet forgets what it gave to the pods that run now, so drain the node first if it has any.',
        },
      };
    });
    const observed =
      kept.length > 0
        ? `the kubelet can load ${listed(kept.map(({ name }) => name))}`
        : 'the kubelet starts with no checkpoint';
    return orElse(outcomes, pass(observed, { evidence: saved.map(({ clearedBy }) => clearedBy) }));
  },
});

function conflictOf(checkpoint: Checkpoint, kubelet: KubeletSettings, machine: Machine): Conflict | undefined {
  const { name, damage, policy, checksumHolds } = checkpoint;
  if (damage) return { problem: damage };
  const manager = POLICIES[name];
  const configured = manager && kubelet.get(manager.key);
  // A policy that does not exist is for `reservations` to report.
  if (!configured || !manager.valid.includes(configured.value)) return undefined;
  const isKnownFormat = certainIn({ before: SINCE.newCheckpointFormats }, kubelet.version);
  if (policy === undefined) return isKnownFormat ? { problem: 'names no policy' } : undefined;
  if (policy !== configured.value) {
    const problem = `was written under the policy ${policy}, and ${settingText(configured)}`;
    return { summary: 'has another policy', problem, source: configured.source };
  }
  const conflict =
    policy === 'static' || policy === 'Static' ? manager.staticConflict(checkpoint, kubelet, machine) : undefined;
  if (conflict || checksumHolds !== false || !isKnownFormat) return conflict;
  return { problem: 'does not match its own checksum, as after an edit by hand' };
}

function cpuConflict(
  { shared = '', assigned = [] }: Checkpoint,
  kubelet: KubeletSettings,
  { cpus }: Machine,
): Conflict | undefined {
  const pool = parseCpuSet(shared) ?? new Set();
  if (pool.size === 0) return undefined;
  const reserved = [...reservedCpus(kubelet)];
  const setting = kubelet.get('reservedSystemCPUs');
  const isStrict =
    parseBool(kubelet.map('cpuManagerPolicyOptions').get('strict-cpu-reservation')?.value ?? '') === true;
  // Strict reservation, and OpenShift's workload partitioning, keep the reserved CPUs out of the checkpoint.
  const mayOmitReserved = isStrict || kubelet.openshift;
  const known = parseCpuSet([shared, ...assigned].filter(Boolean).join(',')) ?? pool;
  const gained = [...(cpus ?? [])].filter(
    (cpu) => !known.has(cpu) && !(mayOmitReserved && (reserved.length === 0 || reserved.includes(cpu))),
  );
  if (cpus && (gained.length > 0 || [...known].some((cpu) => !cpus.has(cpu)))) {
    return {
      summary: 'lists other CPUs',
      problem: `lists the CPUs ${cpuSetText(known)}, and ${cpuSetText(cpus)} are online`,
    };
  }
  const misplaced = reserved.filter((cpu) =>
    isStrict ? pool.has(cpu) : !pool.has(cpu) && (known.has(cpu) || !mayOmitReserved) && cpus?.has(cpu),
  );
  if (misplaced.length === 0) return undefined;
  const use = isStrict
    ? `shares CPU ${cpuSetText(misplaced)} among pods, which strict-cpu-reservation forbids`
    : `gives CPU ${cpuSetText(misplaced)} to a container`;
  return {
    summary: 'has other reserved CPUs',
    problem: `${use}, and ${settingText(setting)}`,
    source: setting.source,
  };
}

function memoryConflict(
  { reservedMemory = {} }: Checkpoint,
  kubelet: KubeletSettings,
  { numaNodes }: Machine,
): Conflict | undefined {
  const nodes = Object.keys(reservedMemory).map(Number);
  if (nodes.length === 0) return undefined;
  if (numaNodes && cpuSetText(nodes) !== cpuSetText(numaNodes)) {
    const problem = `lists the NUMA nodes ${cpuSetText(nodes)}, and the machine has ${cpuSetText(numaNodes)}`;
    return { summary: 'lists other NUMA nodes', problem };
  }
  const wanted = reservedByNode(kubelet);
  const node = nodes.find((id) => reservedMemory[id] !== Math.ceil(wanted.get(id) ?? 0));
  if (node === undefined) return undefined;
  const problem = `reserves ${sizeText(reservedMemory[node] ?? 0)} on NUMA node ${node}, and reservedMemory now gives it ${sizeText(wanted.get(node) ?? 0)}`;
  return { summary: 'has other reserved memory', problem, source: kubelet.get('reservedMemory').source };
}
