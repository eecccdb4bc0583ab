import { posix } from 'node:path';
import { exists } from '../../host/host.ts';
import type { Fact, FactContext } from '../fact.ts';
import { makesFolderFirst, runsFirst } from '../launch/preparations.ts';
import { CGROUP_ROOT, cgroupLayout } from '../system/cgroups.ts';
import { dependenciesOf, enabledUnits, lastSetting, unitNamed } from '../systemd/unit.ts';
import { kubeletUnit } from './launch.ts';
import { isEnforced, RESERVATIONS } from './reserved.ts';
import { type KubeletSettings, kubeletSettings } from './settings.ts';
import type { Setting } from './values.ts';

export interface NeededCgroup {
  setting: Setting<string>;
  /** Its path in a hierarchy, after the driver has translated it. */
  cgroup: string;
  /** The folders that neither exist nor will be made before the kubelet starts. */
  missing: string[];
}

const MADE_BY_SYSTEMD = ['systemd', 'cpu', 'cpuacct', 'memory', 'pids'];
const V1_CONTROLLERS = [...MADE_BY_SYSTEMD, 'cpuset', 'hugetlb'];
const UNITS_BEFORE_PODS = ['kubelet.service', 'containerd.service', 'crio.service', 'docker.service'];

/** `a-b.slice` lies in `a.slice`. */
function slicePath(parts: readonly string[]): string {
  return `/${parts.map((_, at) => `${parts.slice(0, at + 1).join('-')}.slice`).join('/')}`;
}

/** The systemd driver reads only the last part of a reserved cgroup, as the name of a slice. */
function reservedSlice(name: string): string {
  return slicePath(
    posix
      .basename(name)
      .replace(/\.slice$/, '')
      .split('-'),
  );
}

/** It reads cgroupRoot as a plain path, and makes a slice of each part. */
function rootSlice(name: string): string {
  return slicePath(
    name
      .split('/')
      .filter(Boolean)
      .map((part) => part.replaceAll('-', '_')),
  );
}

/** From 1.28 the runtime may overrule a cgroupfs in the config, so either reading may be the one that counts. */
function readings(kubelet: KubeletSettings, name: string, asSlice: (name: string) => string): string[] {
  const plain = posix.resolve('/', name);
  if (kubelet.get('cgroupDriver').value === 'systemd') return [asSlice(name)];
  return kubelet.gate('KubeletCgroupDriverFromCRI')?.value === false ? [plain] : [plain, asSlice(name)];
}

/** The cgroups that systemd makes as it starts the kubelet, its runtime and the enabled slices. */
async function systemdCgroups({ get }: FactContext): Promise<string[]> {
  const [enabled, dependencies, units] = await Promise.all([
    get(enabledUnits),
    get(dependenciesOf(await get(kubeletUnit))),
    Promise.all(UNITS_BEFORE_PODS.map((name) => get(unitNamed(name)))),
  ]);
  const slices = [...enabled, ...dependencies.map(({ name }) => name)].filter((name) => name.endsWith('.slice'));
  const services = units
    .filter(({ state }) => state === 'found')
    .map(
      ({ name, settings }) =>
        `${reservedSlice(lastSetting(settings, 'Service', 'Slice')?.value || 'system.slice')}/${name}`,
    );
  return [...['system.slice', ...slices].map(reservedSlice), ...services];
}

export const neededCgroups: Fact<NeededCgroup[]> = async (context) => {
  const { host, get } = context;
  const kubelet = await get(kubeletSettings);
  if (!kubelet.get('cgroupsPerQOS').value) return [];
  const named = [
    ...RESERVATIONS.filter(({ enforcement }) => isEnforced(kubelet, enforcement)).map(({ cgroup }) => ({
      key: cgroup,
      asSlice: reservedSlice,
    })),
    { key: 'cgroupRoot', asSlice: rootSlice },
  ]
    .map(({ key, asSlice }) => ({ setting: kubelet.get<string>(key), asSlice }))
    .filter(({ setting }) => setting.value && setting.value !== '/');
  if (named.length === 0) return [];

  const [{ version, hierarchies }, bySystemd] = await Promise.all([get(cgroupLayout), systemdCgroups(context)]);
  const tested = hierarchies.filter(
    ({ controllers }) => version === 2 || V1_CONTROLLERS.some((one) => controllers.includes(one)),
  );
  const { launch } = kubelet;
  const missingOf = (cgroup: string): string[] =>
    tested.flatMap(({ point, controllers }) => {
      const systemdMakesIt =
        (version === 2 || MADE_BY_SYSTEMD.some((one) => controllers.includes(one))) &&
        bySystemd.some((made) => `${made}/`.startsWith(`${cgroup}/`));
      // The hierarchy `cpu,cpuacct` is also reached through a link named after each controller.
      const spellings = [point, ...controllers.map((one) => `${CGROUP_ROOT}/${one}`)].map((root) => root + cgroup);
      const isPrepared = spellings.some((folder) => makesFolderFirst(launch, folder)) || runsFirst(launch, 'cgcreate');
      return systemdMakesIt || isPrepared || !exists(host, point) || exists(host, point + cgroup)
        ? []
        : [point + cgroup];
    });
  return named.map(({ setting, asSlice }) => {
    const candidates = readings(kubelet, setting.value, asSlice).map((cgroup) => ({
      setting,
      cgroup,
      missing: missingOf(cgroup),
    }));
    return candidates.find(({ missing }) => missing.length === 0) ?? (candidates[0] as NeededCgroup);
  });
};
