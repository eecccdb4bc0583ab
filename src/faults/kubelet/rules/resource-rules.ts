import { isEnforced, percentage, RESERVATIONS } from '../../../facts/kubelet/reserved.ts';
import type { KubeletSettings } from '../../../facts/kubelet/settings.ts';
import { ENFORCEMENTS, EVICTION_SIGNALS } from '../../../facts/kubelet/tables/choices.ts';
import { possibleIn } from '../../../facts/kubelet/tables/releases.ts';
import { mergesConfig } from '../../../facts/kubelet/values.ts';
import { parseDuration, parseQuantity } from '../../../facts/syntax/go-values.ts';
import { listed } from '../../../model/text.ts';
import { MANAGER_RULES } from './manager-rules.ts';
import { isListed, isSet, type Rule } from './rule.ts';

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

function fitsQos(list: readonly string[], { get, version }: KubeletSettings): boolean {
  return (
    get<boolean>('cgroupsPerQOS').value ||
    list.every((item) => item === 'none' && possibleIn({ since: '1.31' }, version))
  );
}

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
    holds: (list: string[], kubelet) => mergesConfig(kubelet, kubelet.version) || fitsQos(list, kubelet),
  },
  {
    key: 'enforceNodeAllocatable',
    whole: true,
    with: ['cgroupsPerQOS'],
    must: 'be empty while cgroupsPerQOS is false, and --config-dir makes the kubelet lose an empty list of the main file',
    fix: 'Set enforceNodeAllocatable: [none].',
    alternative: 'Set cgroupsPerQOS: true.',
    holds: (list: string[], kubelet) => !mergesConfig(kubelet, kubelet.version) || fitsQos(list, kubelet),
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

export const RESOURCE_RULES: readonly Rule[] = [...AMOUNTS, ...ENFORCEMENT, ...EVICTION, ...MANAGER_RULES];
