import { CannotLook, NotApplicable } from '../../../model/errors.ts';
import type { Sourced } from '../../../model/evidence.ts';
import { type Fact, optional } from '../../fact.ts';
import { loadableSettings } from '../../kubelet/settings.ts';
import { cgroupLayout } from '../../system/cgroups.ts';
import { type CniDirectories, DEFAULT_CNI_CONFIGS, DEFAULT_CNI_PLUGINS } from '../cni-directories.ts';
import { daemonFlags } from '../daemon.ts';
import type { ConfigOverview, Driver, Runtime, RuntimeDriver } from '../runtime.ts';
import { listenersAt } from '../sockets.ts';
import { dataRoot, dockerConfig, dockerFiles } from './config.ts';
import { CRI_DOCKERD, DOCKER } from './daemon.ts';
import { driverOption } from './refusals.ts';
import { criDockerdHas, dockerHas } from './releases.ts';

const overview: Fact<ConfigOverview> = async ({ get }) => {
  const docker = await get(dockerFiles);
  const { values, file, root } = docker;
  const settings = {
    'data-root': dataRoot(docker),
    'storage-driver': values('storage-driver').at(-1),
    'default-runtime': values('default-runtime').at(-1) ?? { value: 'runc' },
  };
  return { settings, configFiles: root ? [file.value] : [], dataFolders: [dataRoot(docker)] };
};

const driver: Fact<RuntimeDriver> = async ({ get }) => {
  const docker = await get(dockerConfig);
  const option = driverOption(docker);
  if (option?.value) return { value: option.value as Driver, source: option.source };
  const cgroups = await get(cgroupLayout);
  if (cgroups.version === 2 && dockerHas(docker, 'runsOnCgroupV2') === false)
    throw new CannotLook(`Docker ${docker.version?.text} cannot run on cgroup v2, so it has no driver there`);
  return { value: cgroups.version === 2 ? 'systemd' : 'cgroupfs' };
};

function cniFromFlags(flag: (name: string) => Sourced<string> | undefined, defaultPlugin: string): CniDirectories {
  if ((flag('network-plugin')?.value ?? defaultPlugin) !== 'cni')
    throw new NotApplicable('--network-plugin is not cni');
  const directories = flag('cni-bin-dir') ?? { value: DEFAULT_CNI_PLUGINS };
  return {
    configs: flag('cni-conf-dir') ?? { value: DEFAULT_CNI_CONFIGS },
    plugins: directories.value.split(',').map((value) => ({ value, source: directories.source })),
    pluginSetting: '--cni-bin-dir',
    skipsBadFiles: true,
    needsLoopback: true,
  };
}

/** Through the kubelet's own dockershim. */
export const dockerRuntime: Runtime = {
  ...DOCKER,
  protocol: 'docker',
  endpointHint: /docker/,
  parts: (awaitsKubeadm) => (awaitsKubeadm ? ['containerd'] : []),
  loadsBridgeFilter: true,
  configDirectories: [],
  async listeners(context) {
    const { refusal, values } = await context.get(dockerFiles);
    if (refusal) return undefined;
    return values('hosts').length > 0 ? listenersAt(context, DOCKER, values('hosts')) : [{ value: DOCKER.socket }];
  },
  overview,
  driver,
  cni: async ({ get }) => cniFromFlags((await get(loadableSettings)).flag, ''),
};

export const criDockerdRuntime: Runtime = {
  ...dockerRuntime,
  ...CRI_DOCKERD,
  protocol: 'cri',
  engine: DOCKER,
  endpointHint: /cri-?docker|dockershim/,
  parts: () => ['docker', 'containerd'],
  async listeners(context) {
    const address = daemonFlags(await context.get(CRI_DOCKERD.launch), 'container-runtime-endpoint').at(-1);
    // It began with dockershim's socket as its default.
    return address
      ? listenersAt(context, CRI_DOCKERD, [address])
      : [{ value: CRI_DOCKERD.socket }, { value: '/var/run/dockershim.sock' }];
  },
  async driver({ get }) {
    const [side, version] = await Promise.all([get(driver), get(optional(CRI_DOCKERD.version))]);
    return { ...side, reported: criDockerdHas({ version }, 'reportsDriver') === false ? undefined : side.value };
  },
  async cni({ get }) {
    const launch = await get(CRI_DOCKERD.launch);
    return cniFromFlags((name) => daemonFlags(launch, name).at(-1), 'cni');
  },
};
