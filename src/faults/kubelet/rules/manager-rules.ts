import type { KubeletSettings } from '../../../facts/kubelet/settings.ts';
import { isMemoryResource, type MemoryReservation } from '../../../facts/kubelet/syntax/flag-values.ts';
import {
  CPU_POLICY_OPTIONS,
  type PolicyOption,
  TOPOLOGY_POLICY_OPTIONS,
} from '../../../facts/kubelet/tables/choices.ts';
import { certainIn } from '../../../facts/kubelet/tables/releases.ts';
import { parseBool, parseCpuSet, parseQuantity } from '../../../facts/syntax/go-values.ts';
import { listed } from '../../../model/text.ts';
import { isListed, isSet, needsGate, oneOf, type Rule } from './rule.ts';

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
      must: (kubelet) =>
        `be an option that this release has: ${listed(
          [...options.keys()].filter((name) => isListed(options, name, kubelet)),
          'or',
        )}`,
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

const RIVAL_CPU_OPTIONS = [
  ['full-pcpus-only', 'distribute-cpus-across-cores'],
  ['distribute-cpus-across-numa', 'distribute-cpus-across-cores'],
  ['distribute-cpus-across-numa', 'prefer-align-cpus-by-uncorecache'],
  ['distribute-cpus-across-cores', 'prefer-align-cpus-by-uncorecache'],
] as const;

function hasCpuOption({ get, map }: KubeletSettings, option: string): boolean {
  return (
    get('cpuManagerPolicy').value === 'static' &&
    parseBool(map('cpuManagerPolicyOptions').get(option)?.value ?? '') === true
  );
}

/** The CPU, topology and memory managers. */
export const MANAGER_RULES: readonly Rule[] = [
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
  ...RIVAL_CPU_OPTIONS.map(
    ([one, other]): Rule => ({
      key: 'cpuManagerPolicyOptions',
      since: '1.31',
      must: `not be true together with ${other}`,
      holds: (_, kubelet, option) => option !== one || ![one, other].every((name) => hasCpuOption(kubelet, name)),
    }),
  ),
  {
    key: 'cpuManagerPolicyOptions',
    since: '1.25',
    with: ['topologyManagerPolicy'],
    must: 'not be true while topologyManagerPolicy is single-numa-node',
    holds: (_, kubelet, option) =>
      option !== 'align-by-socket' ||
      !hasCpuOption(kubelet, option) ||
      kubelet.get('topologyManagerPolicy').value !== 'single-numa-node',
  },
  {
    key: 'topologyManagerPolicyOptions',
    since: '1.31',
    must: 'be a whole number, 8 or more',
    holds: (text: string, { get }, option) =>
      option !== 'max-allowable-numa-nodes' ||
      get('topologyManagerPolicy').value === 'none' ||
      (/^\+?\d+$/.test(text) && Number(text) >= 8),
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
