import { exists, type Files, ifCaptured } from '../../host/host.ts';
import { NotCaptured } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { type Mount, mounts } from './mounts.ts';

export const CGROUP_ROOT = '/sys/fs/cgroup';
export const ROOT_CONTROLLERS = `${CGROUP_ROOT}/cgroup.controllers`;

export interface CgroupLayout {
  /** A hybrid host is 1: the kubelet asks only what is mounted at /sys/fs/cgroup itself. */
  version: 1 | 2;
  controllers: string[];
  /** On v1, systemd's own hierarchy is listed too, with the controller `systemd`. */
  hierarchies: { point: string; controllers: string[] }[];
  /** False where a tree shows the version, but not the controllers. */
  controllersKnown: boolean;
  /** Only for v2: on v1 the directory that holds the hierarchies is read-only by design. */
  readOnly?: boolean;
  /** What shows the version. */
  source: Evidence;
}

const V1_CONTROLLERS =
  'blkio cpu cpuacct cpuset devices freezer hugetlb memory misc net_cls net_prio perf_event pids rdma systemd'.split(
    ' ',
  );

export const cgroupLayout: Fact<CgroupLayout> = async ({ host, get }) => {
  const table = await get(optional(mounts));
  const root = table?.all.findLast(({ point }) => point === CGROUP_ROOT);
  const offered = ifCaptured(() => host.read(ROOT_CONTROLLERS).text);
  const v1Mounts = table?.all.filter(({ type }) => type === 'cgroup') ?? [];
  if (root ? root.type === 'cgroup2' : offered !== undefined && v1Mounts.length === 0) {
    const controllers = offered?.match(/\S+/g) ?? [];
    return {
      version: 2,
      controllers,
      hierarchies: [{ point: CGROUP_ROOT, controllers }],
      controllersKnown: offered !== undefined,
      readOnly: root?.options.includes('ro'),
      source: root?.source ?? { path: ROOT_CONTROLLERS },
    };
  }
  const hierarchies = table ? v1Mounts.map(mountedHierarchy) : directoryHierarchies(host);
  if (hierarchies.length === 0 && !host.live && !root) throw new NotCaptured('the cgroup mounts were not captured');
  return {
    version: 1,
    controllers: [...new Set(hierarchies.flatMap(({ controllers }) => controllers))].filter((one) => one !== 'systemd'),
    hierarchies,
    controllersKnown: table !== undefined,
    source: root?.source ?? v1Mounts[0]?.source ?? { path: CGROUP_ROOT },
  };
};

function mountedHierarchy({ point, options }: Mount): CgroupLayout['hierarchies'][number] {
  const names = options.map((option) => option.replace(/^name=/, ''));
  return { point, controllers: names.filter((name) => V1_CONTROLLERS.includes(name)) };
}

/** For a bundle that holds /sys without /proc. */
function directoryHierarchies(files: Files): CgroupLayout['hierarchies'] {
  return V1_CONTROLLERS.map((name) => ({ point: `${CGROUP_ROOT}/${name}`, controllers: [name] })).filter(({ point }) =>
    ifCaptured(() => exists(files, point)),
  );
}
