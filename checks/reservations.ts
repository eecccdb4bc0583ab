import { defineCheck, findingForGap, type Outcome } from '../src/facts/check.ts';
import { attempt, ifKnown, optional } from '../src/facts/fact.ts';
import { type Machine, machineResources } from '../src/facts/kubelet/machine.ts';
import { type Resource, reservedByNode, reservedCpus, reservedOf } from '../src/facts/kubelet/reserved.ts';
import { type NeededCgroup, neededCgroups } from '../src/facts/kubelet/reserved-cgroups.ts';
import { type KubeletSettings, kubeletSettings } from '../src/facts/kubelet/settings.ts';
import { storageCapacity } from '../src/facts/node/storage-capacity.ts';
import { cpuSetText } from '../src/facts/syntax/go-values.ts';
import { howToSet, INERT, inUnitDropIn } from '../src/faults/kubelet/edits.ts';
import { RESOURCE_RULES } from '../src/faults/kubelet/rules/resource-rules.ts';
import { violations } from '../src/faults/kubelet/rules/rule.ts';
import { firstFew, ofViolation, refusal, settingNamed, settingText } from '../src/faults/kubelet/wording.ts';
import { place } from '../src/model/evidence.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { sizeText } from '../src/model/limits.ts';
import { counted, listed } from '../src/model/text.ts';

const cause = 'reservations-invalid';

const needs = {
  kubelet: kubeletSettings,
  machine: machineResources,
  storage: optional(storageCapacity),
  cgroups: attempt(neededCgroups),
};

export default defineCheck({
  id: 'reservations',
  title: "the kubelet's reservations, eviction thresholds and resource managers fit this machine",
  needs,
  judge({ kubelet, machine, storage, cgroups }) {
    const outcomes = [
      ...firstFew(violations(RESOURCE_RULES, kubelet)).map((one) => ofViolation(kubelet, one, cause)),
      ...ifKnown(() =>
        reservedCpus(kubelet).size > 0
          ? offlineCpus(kubelet, machine)
          : overCapacity(kubelet, 'cpu', machine.cpus?.size),
      ),
      ...ifKnown(() => overCapacity(kubelet, 'memory', machine.memory)),
      ...ifKnown(() => (storage ? overCapacity(kubelet, 'ephemeral-storage', storage) : [])),
      ...ifKnown(() => staticCpuPolicy(kubelet)),
      ...ifKnown(() => tooManyNumaNodes(kubelet, machine)),
      ...ifKnown(() => staticMemoryPolicy(kubelet, machine)),
      ...(cgroups.gap
        ? [findingForGap(cgroups.gap)]
        : cgroups.value.filter(({ missing }) => missing.length > 0).map((one) => missingCgroup(kubelet, one))),
    ];
    return outcomes.length > 0 ? outcomes : pass(observed(kubelet, machine));
  },
});

function amountText(resource: Resource, amount: number): string {
  return resource === 'cpu' ? counted(amount, 'CPU') : sizeText(amount);
}

function observed(kubelet: KubeletSettings, { memory }: Machine): string {
  const [cpus, bytes] = [reservedOf(kubelet, 'cpu', 0), reservedOf(kubelet, 'memory', memory ?? 0)];
  return `the kubelet keeps ${amountText('cpu', cpus.total)} and ${amountText('memory', bytes.total)} of memory from pods`;
}

function overCapacity(kubelet: KubeletSettings, resource: Resource, available: number | undefined): Outcome[] {
  const { total, parts } = reservedOf(kubelet, resource, available ?? 0);
  const set = parts.filter(({ source }) => source);
  if (!available) return set.length > 0 ? [unknown(`how much ${resource} this machine has was not captured`)] : [];
  if (!(total > available)) return [];
  const places = set.map(({ name, source }) => `${name} (${source && place(source)})`);
  const [reserved, present] = [amountText(resource, total), amountText(resource, available)];
  return [
    refusal(kubelet, {
      cause,
      summary: `more ${resource} is reserved than the machine has`,
      because: `it is told to reserve ${reserved}${resource === 'cpu' ? '' : ` of ${resource}`}, and the machine has ${present} (${parts.map((part) => settingText(part, resource)).join('; ')})`,
      evidence: set.map(({ source }) => source),
      observed: reserved,
      expected: `at most ${present}`,
      fix: {
        text: `Lower ${resource} in ${listed(places, 'or') || 'evictionHard'}, so that the sum leaves room for pods.`,
        setting: set[0] && settingNamed(set[0].name),
      },
    }),
  ];
}

function offlineCpus(kubelet: KubeletSettings, { cpus }: Machine): Outcome[] {
  if (!cpus) return [unknown('which CPUs are online was not captured')];
  const offline = [...reservedCpus(kubelet)].filter((cpu) => !cpus.has(cpu));
  if (offline.length === 0) return [];
  const setting = kubelet.get('reservedSystemCPUs');
  return [
    refusal(kubelet, {
      cause,
      summary: 'a reserved CPU is not online',
      because: `${settingText(setting)}, and CPU ${cpuSetText(offline)} is not online`,
      evidence: [setting.source],
      fix: `In ${setting.name}, name only CPUs out of ${cpuSetText(cpus)}.`,
    }),
  ];
}

function staticCpuPolicy(kubelet: KubeletSettings): Outcome[] {
  const policy = kubelet.get('cpuManagerPolicy');
  if (policy.value !== 'static' || reservedOf(kubelet, 'cpu', 0).total !== 0) return [];
  return [
    refusal(kubelet, {
      cause,
      summary: 'the static CPU policy has no reserved CPU',
      because: `${settingText(policy)}, which needs some CPU to be reserved, and none is`,
      evidence: [policy.source],
      fix: {
        ...howToSet(kubelet, 'reservedSystemCPUs', '0'),
        alternatives: ['Give cpu an amount such as 500m under kubeReserved or systemReserved.'],
      },
    }),
  ];
}

function tooManyNumaNodes(kubelet: KubeletSettings, { numaNodes }: Machine): Outcome[] {
  const policy = kubelet.get('topologyManagerPolicy');
  const most = Number(kubelet.map('topologyManagerPolicyOptions').get('max-allowable-numa-nodes')?.value ?? 8);
  if (policy.value === 'none' || !numaNodes || !(numaNodes.size > most)) return [];
  return [
    refusal(kubelet, {
      cause,
      summary: 'too many NUMA nodes for the topology manager',
      because: `${settingText(policy)}, which works with up to ${most} NUMA nodes, and the machine has ${numaNodes.size}`,
      evidence: [policy.source],
      fix: {
        text: `Set ${policy.name} to none.`,
        alternatives: [`From 1.31, set max-allowable-numa-nodes: "${numaNodes.size}" in topologyManagerPolicyOptions.`],
      },
    }),
  ];
}

function staticMemoryPolicy(kubelet: KubeletSettings, { memory, numaNodes }: Machine): Outcome[] {
  const policy = kubelet.get('memoryManagerPolicy');
  if (policy.value !== 'Static' || !kubelet.gate('MemoryManager')?.value) return [];
  const { source, name } = kubelet.get('reservedMemory');
  const byNode = reservedByNode(kubelet);
  const absent = numaNodes && [...byNode.keys()].find((node) => !numaNodes.has(node));
  if (numaNodes && absent !== undefined) {
    return [
      refusal(kubelet, {
        cause,
        summary: 'memory is reserved on a NUMA node that does not exist',
        because: `${name} names NUMA node ${absent}, which this machine does not have`,
        evidence: [source],
        fix: `In ${name}, name only the NUMA nodes ${cpuSetText(numaNodes)}.`,
      }),
    ];
  }
  const given = [...byNode.values()].reduce((sum, bytes) => sum + bytes, 0);
  const { total, parts } = reservedOf(kubelet, 'memory', memory ?? 0);
  // The kubelet rounds a percentage in its own way, and without --config newer kubelets have no default threshold.
  const isExact = parts.every(
    (part) => !part.value.endsWith('%') && (part.source || kubelet.files.some((file) => !file.dropIn)),
  );
  if (given > 0 && (given === total || !isExact || Number.isNaN(total))) return [];
  const wanted = total % 2 ** 20 === 0 ? `${total / 2 ** 20}Mi` : String(Math.round(total));
  return [
    refusal(kubelet, {
      cause,
      summary: 'reservedMemory does not match the other reservations',
      because: `${settingText(policy)}, so ${name} must be above zero and add up to kubeReserved, systemReserved and the hard eviction threshold (${parts.map((part) => settingText(part, 'memory')).join('; ')})`,
      evidence: [source, policy.source, ...parts.map((part) => part.source)],
      observed: sizeText(given),
      expected: wanted,
      fix: `Make the memory limits in ${name} add up to ${wanted}, as in reservedMemory: [{numaNode: 0, limits: {memory: ${wanted}}}].`,
    }),
  ];
}

function missingCgroup(kubelet: KubeletSettings, { setting, cgroup, missing }: NeededCgroup): Outcome {
  const isTranslated = cgroup !== `/${setting.value.replace(/^\//, '')}`;
  const line = `ExecStartPre=/bin/mkdir -p ${missing.join(' ')}`;
  const isPlain = INERT.test(cgroup) && !cgroup.includes(' ');
  return refusal(kubelet, {
    cause,
    summary: `the cgroup in ${setting.name} does not exist`,
    because: `${settingText(setting)}${isTranslated ? `, which the systemd driver reads as ${cgroup}` : ''}, and there is no ${listed(missing, 'or')}`,
    evidence: [setting.source],
    fix: {
      text: `Have ${kubelet.launch.unit.name} make it at each start, with "${line}" in a drop-in.`,
      ...(isPlain && inUnitDropIn(kubelet.launch.unit.name, '30-cgroups.conf', line)),
      alternatives: [`Change ${setting.name} to a cgroup that exists.`],
    },
  });
}
