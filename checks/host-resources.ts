import { defineCheck, orElse } from '../src/facts/check.ts';
import { optional } from '../src/facts/fact.ts';
import { type CpuShortfall, cpuShortfall } from '../src/facts/node/cpu-level.ts';
import { evictionThreshold } from '../src/facts/node/eviction.ts';
import { installerMinimum, liveMemory, type Minimum } from '../src/facts/node/resources.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { capacity } from '../src/facts/system/capacity.ts';
import { pass } from '../src/model/finding.ts';
import { sizeText } from '../src/model/limits.ts';
import type { Problem } from '../src/model/problem.ts';
import { counted, listed } from '../src/model/text.ts';

const MIB = 1024 * 1024;

const needs = {
  node: thisNode,
  capacity,
  minimum: installerMinimum,
  memory: optional(liveMemory),
  cpu: optional(cpuShortfall),
};

export default defineCheck({
  id: 'host-resources',
  title: 'the host has the CPUs and memory that its role needs',
  needs,
  judge({ node, capacity: { onlineCpus, memoryBytes }, minimum, memory, cpu }) {
    const bytes = memory?.total ?? memoryBytes;
    const problems = [
      ...(minimum ? tooSmall(minimum, onlineCpus.length, bytes) : []),
      ...(cpu ? [tooOld(cpu)] : []),
      ...(memory ? pressure(node, memory) : []),
    ];
    const available = memory ? `, of which ${sizeText(memory.available)} is available` : '';
    return orElse(problems, pass(`${counted(onlineCpus.length, 'CPU')} and ${sizeText(bytes)} of memory${available}`));
  },
});

/** Only a warning, since a hypervisor or a kernel argument can hide a flag that programs still find. */
function tooOld({ level, neededBy, missing }: CpuShortfall): Problem {
  return {
    cause: 'cpu-too-old',
    message: `Programs of ${neededBy} exit with "CPU does not support x86-64-v${level}", because this CPU lacks ${listed(missing)}.`,
    evidence: [{ path: '/proc/cpuinfo' }],
  };
}

function tooSmall({ role, cpus, mebibytes }: Minimum, hasCpus: number, hasBytes: number): Problem[] {
  const shortages = [
    { what: 'CPUs', has: hasCpus, needs: cpus, unit: '', path: '/proc/cpuinfo' },
    { what: 'memory', has: Math.floor(hasBytes / MIB), needs: mebibytes, unit: ' MiB', path: '/proc/meminfo' },
  ];
  return shortages
    .filter(({ has, needs }) => has < needs)
    .map(({ what, has, needs, unit, path }) => ({
      cause: 'host-too-small',
      summary: `the host is short of ${what} for ${role}`,
      message: `The kubelet starts, but the host is below the minimum for ${role}. Its pods may be slow, killed or never scheduled.`,
      evidence: [{ path }],
      observed: `${what}: ${has}${unit}`,
      expected: `at least ${needs}${unit}`,
      fix: `Give the machine more ${what}.`,
    }));
}

/** The kubelet counts a little differently, so this is never more than a warning. */
function pressure({ kubelet }: ThisNode, { total, available }: { total: number; available: number }): Problem[] {
  const threshold = evictionThreshold(kubelet, 'evictionHard', 'memory.available', total);
  if (!threshold || available >= threshold.amount) return [];
  return [
    {
      cause: 'memory-pressure',
      message: 'The kubelet is likely to report MemoryPressure, and to evict pods.',
      evidence: [threshold.source, { path: '/proc/meminfo' }],
      observed: `${sizeText(available)} of ${sizeText(total)} available`,
      expected: `at least ${sizeText(threshold.amount)} (${threshold.text})`,
      transient: true,
    },
  ];
}
