import { isEnforced, percentage, RESERVATIONS } from '../../../facts/kubelet/reserved.ts';
import type { KubeletSettings } from '../../../facts/kubelet/settings.ts';
import { isMemoryResource, type MemoryReservation } from '../../../facts/kubelet/syntax/flag-values.ts';
import {
  CPU_POLICY_OPTIONS,
  ENFORCEMENTS,
  EVICTION_SIGNALS,
  type PolicyOption,
  TOPOLOGY_POLICY_OPTIONS,
} from '../../../facts/kubelet/tables/choices.ts';
import { certainIn, possibleIn } from '../../../facts/kubelet/tables/releases.ts';
import { parseBool, parseCpuSet, parseDuration, parseQuantity } from '../../../facts/syntax/go-values.ts';
import { listed } from '../../../model/text.ts';
import type { VersionRange } from '../../../model/version.ts';
import { isSet, needsGate, oneOf, type Rule } from './rule.ts';

function isListed(names: ReadonlyMap<string, VersionRange>, name: string, { version }: KubeletSettings): boolean {
  const entry = names.get(name);
  return entry !== undefined && possibleIn(entry, version);
}

const RESOURCES = ['cpu', 'memory', 'ephemeral-storage', 'pid'];
const QUANTITY = 'a quantity such as 500m, 512Mi or 1Gi';

/** reservedSystemCPUs replaces the cpu entries before they are read. */
function isReplaced(resource: string, { get }: KubeletSettings): boolean {
  return resource === 'cpu' && isSet(get('reservedSystemCPUs').value);
}

const AMOUNTS: readonly Rule[] = RESERVATIONS.flatMap(({ enforcement, amounts, cgroup }): Rule[] => [
  {
    key: amounts,
    must: `name only ${listed(RESOURCES, 'or')}`,
    holds: (_, __, resource) => RESOURCES.includes(resource),
  },
  {
    key: amounts,
    must: `be ${QUANTITY}, and not negative`,
    holds: (amount: string, kubelet, resource) => (parseQuantity(amount) ?? -1) >= 0 || isReplaced(resource, kubelet),
  },
  {
    key: 'enforceNodeAllocatable',
    whole: true,
    must: `not list ${enforcement} unless ${cgroup} is set`,
    fix: `Set ${cgroup} to an existing cgroup such as /system.slice.`,
    alternative: `Remove ${enforcement} from the list.`,
    holds: (_, kubelet) => !isEnforced(kubelet, enforcement) || isSet(kubelet.get(cgroup).value),
  },
  {
    key: 'enforceNodeAllocatable',
    whole: true,
    must: `not list ${enforcement} while ${amounts} is empty`,
    fix: `Reserve something in ${amounts}.`,
    alternative: `Remove ${enforcement} from the list.`,
    holds: (_, kubelet) =>
      !isEnforced(kubelet, enforcement) ||
      !isSet(kubelet.get(cgroup).value) ||
      [amounts, 'reservedSystemCPUs'].some((key) => isSet(kubelet.get(key).value)),
  },
  {
    key: 'enforceNodeAllocatable',
    since: '1.32',
    whole: true,
    must: `not list both ${enforcement} and ${enforcement}-compressible`,
    holds: (list: string[]) => !list.includes(enforcement) || !list.includes(`${enforcement}-compressible`),
  },
  {
    key: 'reservedSystemCPUs',
    since: '1.17',
    with: [cgroup],
    must: `not be set together with ${cgroup}`,
    holds: (cpus: string, { get }) => cpus === '' || !isSet(get(cgroup).value),
  },
]);

const ENFORCEMENT: readonly Rule[] = [
  {
    key: 'enforceNodeAllocatable',
    must: 'be pods, system-reserved, kube-reserved or none',
    holds: (item: string, kubelet) => isListed(ENFORCEMENTS, item, kubelet),
  },
  {
    key: 'enforceNodeAllocatable',
    whole: true,
    must: 'hold nothing else beside none',
    holds: (list: string[]) => list.length < 2 || !list.includes('none'),
  },
  {
    key: 'enforceNodeAllocatable',
    since: '1.31',
    whole: true,
    must: 'list nothing twice',
    holds: (list: string[]) => new Set(list).size === list.length,
  },
  {
    key: 'enforceNodeAllocatable',
    whole: true,
    with: ['cgroupsPerQOS'],
    must: 'be empty while cgroupsPerQOS is false',
    fix: 'Set enforceNodeAllocatable: [].',
    alternative: 'Set cgroupsPerQOS: true.',
    holds: (list: string[], { get, version }) =>
      get<boolean>('cgroupsPerQOS').value ||
      list.every((item) => item === 'none' && possibleIn({ since: '1.31' }, version)),
  },
  {
    key: 'qosReserved',
    must: 'be memory with a whole percentage, as in memory=50%',
    holds: (text: string, _, resource) =>
      resource === 'memory' && /^\d+%+$/.test(text) && Number.parseInt(text, 10) <= 100,
  },
];

const EVICTION: readonly Rule[] = [
  ...['evictionHard', 'evictionSoft', 'evictionSoftGracePeriod', 'evictionMinimumReclaim'].map(
    (key): Rule => ({
      key,
      must: 'name a signal such as memory.available, nodefs.available, nodefs.inodesFree, imagefs.available or pid.available',
      holds: (_, kubelet, signal) => isListed(EVICTION_SIGNALS, signal, kubelet),
    }),
  ),
  ...['evictionHard', 'evictionSoft'].map(
    (key): Rule => ({
      key,
      must: 'be a percentage from 0% to 100%, or a quantity above zero such as 100Mi',
      holds: (text: string) => Math.abs((percentage(text) ?? Number.NaN) - 50) <= 50 || (parseQuantity(text) ?? 0) > 0,
    }),
  ),
  {
    key: 'evictionSoft',
    must: 'have a grace period in evictionSoftGracePeriod',
    fix: 'Add the same signal to evictionSoftGracePeriod, with a duration such as 1m30s.',
    holds: (text: string, kubelet, signal) =>
      ['0%', '100%'].includes(text) ||
      kubelet.map('evictionSoftGracePeriod').has(signal) ||
      !isListed(EVICTION_SIGNALS, signal, kubelet),
  },
  {
    key: 'evictionSoftGracePeriod',
    must: 'be a duration such as 1m30s',
    holds: (text: string) => (parseDuration(text) ?? -1) >= 0,
  },
  {
    key: 'evictionMinimumReclaim',
    must: 'be a percentage above 0%, or a quantity such as 500Mi',
    holds: (text: string) => (percentage(text) ?? 0) > 0 || (parseQuantity(text) ?? -1) >= 0,
  },
];

/** Options are read only under a policy other than none. */
function optionRules(manager: 'CPU' | 'Topology', options: ReadonlyMap<string, PolicyOption>, since: string): Rule[] {
  const policy = `${manager.toLowerCase()}ManagerPolicy`;
  const key = `${policy}Options`;
  const isIdle = ({ get }: KubeletSettings): boolean => get(policy).value === 'none';
  const stageOf = (option: string, { version }: KubeletSettings): string => {
    const { beta, stable } = options.get(option) ?? {};
    return stable && certainIn({ since: stable }, version)
      ? ''
      : beta && certainIn({ since: beta }, version)
        ? 'Beta'
        : 'Alpha';
  };
  return [
    { ...needsGate(key, `${manager}ManagerPolicyOptions`), since },
    {
      key,
      since,
      must: `be an option that this release has, out of ${listed([...options.keys()])}`,
      holds: (_, kubelet, option) => isIdle(kubelet) || isListed(options, option, kubelet),
    },
    {
      key,
      since,
      must: 'be true or false',
      holds: (text: string, kubelet, option) =>
        isIdle(kubelet) || option.startsWith('max-') || parseBool(text) !== undefined,
    },
    ...['Alpha', 'Beta'].map((stage): Rule => {
      const gate = `${manager}ManagerPolicy${stage}Options`;
      return {
        ...needsGate(key, gate),
        since: manager === 'CPU' ? '1.23' : since,
        whole: undefined,
        holds: (_, kubelet, option) =>
          isIdle(kubelet) ||
          !isListed(options, option, kubelet) ||
          stageOf(option, kubelet) !== stage ||
          kubelet.gate(gate)?.value !== false,
      };
    }),
  ];
}

function limitsOf({ limits = {} }: MemoryReservation): [string, string | number][] {
  return Object.entries(limits);
}

const MANAGERS: readonly Rule[] = [
  { ...oneOf('cpuManagerPolicy', ['none', 'static']), since: '1.16' },
  {
    key: 'reservedSystemCPUs',
    since: '1.17',
    must: 'be a list of CPU numbers such as 0-1,4',
    holds: (text: string) => parseCpuSet(text) !== undefined,
  },
  ...optionRules('CPU', CPU_POLICY_OPTIONS, '1.22'),
  {
    key: 'cpuManagerPolicyOptions',
    since: '1.22',
    whole: true,
    with: ['cpuManagerPolicy'],
    must: 'be empty while cpuManagerPolicy is none',
    holds: (options, { get }) => !isSet(options) || get('cpuManagerPolicy').value !== 'none',
  },
  { ...oneOf('topologyManagerPolicy', ['none', 'best-effort', 'restricted', 'single-numa-node']), since: '1.16' },
  { ...needsGate('topologyManagerPolicy', 'TopologyManager', (policy: string) => policy !== 'none'), since: '1.16' },
  { ...oneOf('topologyManagerScope', ['container', 'pod']), since: '1.20' },
  ...optionRules('Topology', TOPOLOGY_POLICY_OPTIONS, '1.26'),
  {
    key: 'memoryManagerPolicy',
    since: '1.21',
    must: 'be None or Static, with a capital',
    holds: (policy: string, { gate }) => ['None', 'Static'].includes(policy) || !gate('MemoryManager')?.value,
  },
  {
    key: 'reservedMemory',
    since: '1.21',
    must: 'reserve only memory or hugepages, and more than zero',
    holds: (item: MemoryReservation) =>
      limitsOf(item).every(([name, amount]) => isMemoryResource(name) && parseQuantity(String(amount)) !== 0),
  },
  {
    key: 'reservedMemory',
    since: '1.21',
    whole: true,
    must: 'name each kind of memory once for each NUMA node',
    holds: (items: MemoryReservation[]) => {
      const names = items.flatMap((item) => limitsOf(item).map(([name]) => `${item.numaNode ?? 0} ${name}`));
      return new Set(names).size === names.length;
    },
  },
];

export const RESOURCE_RULES: readonly Rule[] = [...AMOUNTS, ...ENFORCEMENT, ...EVICTION, ...MANAGERS];
