import type { Sourced } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { containerdReadings } from './containerd/config.ts';
import { containerdSearch } from './containerd/search.ts';
import { crioFiles } from './crio/config.ts';
import { defaultRuntime } from './crio/programs.ts';
import { crioStorage } from './crio/storage.ts';
import type { RuntimeKind } from './daemon.ts';
import { dataRoot, dockerFiles } from './docker/config.ts';
import { runtimeDriver } from './drivers.ts';
import { runtime } from './selection.ts';
import { textOf } from './syntax/node.ts';

export interface RuntimeOverview {
  /** The effective settings that decide whether a pod starts. */
  settings: [string, Sourced<unknown>][];
  /** In the order in which they apply. */
  configFiles: string[];
  /** Where it keeps images and containers. */
  dataFolders: Sourced<string>[];
}

const ofContainerd: Fact<RuntimeOverview> = async ({ get }) => {
  const [containerd] = await get(containerdReadings);
  const { files, root, refusal, defaultHandler, sandboxImage } = containerd;
  const search = await get(optional(containerdSearch));
  const programs = (search?.sought ?? []).filter(({ isDefault }) => isDefault);
  const settings: Record<string, Sourced<unknown> | undefined> = {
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
    settings: refusal ? [] : present(settings),
    configFiles: files.map(({ path }) => path),
    dataFolders: [root],
  };
};

const ofCrio: Fact<RuntimeOverview> = async ({ get }) => {
  const crio = await get(crioFiles);
  const storage = await get(optional(crioStorage));
  const pauseImage = crio.setting('image.pause_image');
  const settings = {
    root: storage?.root,
    storage_driver: storage?.driver,
    default_runtime: defaultRuntime(crio),
    pause_image: pauseImage.source && pauseImage,
  };
  return {
    settings: crio.refusal ? [] : present(settings),
    configFiles: crio.files.map(({ path }) => path),
    dataFolders: storage ? [storage.root] : [],
  };
};

const ofDocker: Fact<RuntimeOverview> = async ({ get }) => {
  const docker = await get(dockerFiles);
  const { values, file, root } = docker;
  const settings = {
    'data-root': dataRoot(docker),
    'storage-driver': values('storage-driver').at(-1),
    'default-runtime': values('default-runtime').at(-1) ?? { value: 'runc' },
  };
  return { settings: present(settings), configFiles: root ? [file.value] : [], dataFolders: [dataRoot(docker)] };
};

const OVERVIEWS: Readonly<Record<RuntimeKind, Fact<RuntimeOverview>>> = {
  containerd: ofContainerd,
  crio: ofCrio,
  docker: ofDocker,
  'cri-dockerd': ofDocker,
};

export const runtimeOverview: Fact<RuntimeOverview> = async ({ get }) => {
  const { kind, socket, listener } = await get(runtime);
  const [overview, driver] = await Promise.all([get(OVERVIEWS[kind]), get(optional(runtimeDriver))]);
  const common = present({
    socket: { value: socket, source: listener?.source },
    'cgroup driver': driver && { value: driver.value, source: driver.source },
  });
  return { ...overview, settings: [...common, ...overview.settings] };
};

function present(settings: Record<string, Sourced<unknown> | undefined>): RuntimeOverview['settings'] {
  return Object.entries(settings).flatMap(([name, setting]): RuntimeOverview['settings'] =>
    setting ? [[name, setting]] : [],
  );
}
