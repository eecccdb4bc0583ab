import { type Fact, optional } from '../../fact.ts';
import type { ConfigOverview, Runtime } from '../runtime.ts';
import { textOf } from '../syntax/node.ts';
import { containerdCni } from './cni.ts';
import { containerdConfigs, whicheverRelease } from './config.ts';
import { CONTAINERD } from './daemon.ts';
import { containerdDriver } from './driver.ts';
import { containerdSources, defaultPauseImage } from './image-sources.ts';
import { containerdSearch } from './search.ts';

const overview: Fact<ConfigOverview> = async ({ get }) => {
  const [containerd] = await get(containerdConfigs);
  const { files, root, refusal, defaultHandler, sandboxImage } = containerd;
  const search = await get(optional(containerdSearch));
  const programs = (search?.sought ?? []).filter(({ isDefault }) => isDefault);
  const settings: ConfigOverview['settings'] = {
    'config version': containerd.configVersion,
    root,
    state: containerd.state,
    'opt path': containerd.optPath,
    'search path': search && {
      value: search.path.join(':'),
      source: containerd.optPath.source ?? containerd.launch.path.source,
    },
    snapshotter: containerd.snapshotter,
    'sandbox image': sandboxImage && textOf(sandboxImage),
    default_runtime_name: containerd.defaultName,
    runtime_type: defaultHandler?.type,
    ...Object.fromEntries(
      programs.map(({ role, program, setting }) => [
        role,
        { value: program.path ?? `${program.name} (not found)`, source: setting?.source },
      ]),
    ),
  };
  return {
    settings: refusal ? {} : settings,
    configFiles: files.map(({ path }) => path),
    dataFolders: [root],
  };
};

export const containerdRuntime: Runtime = {
  ...CONTAINERD,
  protocol: 'cri',
  endpointHint: /contain/,
  configDirectories: ['/etc/containerd'],
  async listeners({ get }) {
    const releases = await get(containerdConfigs);
    return releases.every(({ refusal }) => refusal) ? undefined : releases.map(({ socket }) => socket);
  },
  overview,
  driver: containerdDriver,
  cni: async ({ get }) => whicheverRelease(await get(containerdConfigs), containerdCni, ({ configs }) => configs.value),
  sandboxImage: async ({ get }) => textOf((await get(containerdConfigs))[0].sandboxImage).value || undefined,
  async pulling({ get }) {
    const containerd = whicheverRelease(
      await get(containerdConfigs),
      (one) => one,
      ({ sandboxImage }) => sandboxImage?.value,
    );
    const pauseImage = textOf(containerd.sandboxImage, defaultPauseImage(containerd.version));
    return {
      pauseImage: pauseImage.value ? pauseImage : undefined,
      sourcesOf: (image) => containerdSources(containerd, image),
    };
  },
};
