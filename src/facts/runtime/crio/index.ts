import { Broken } from '../../../model/errors.ts';
import { type Fact, optional } from '../../fact.ts';
import { DEFAULT_CNI_CONFIGS } from '../cni-directories.ts';
import type { ConfigOverview, Runtime } from '../runtime.ts';
import { crioConfig, crioFiles } from './config.ts';
import { CRI_O } from './daemon.ts';
import { cgroupManager, defaultRuntime } from './handlers.ts';
import { crioSources } from './image-sources.ts';
import { crioHas } from './releases.ts';
import { crioStorage } from './storage.ts';

const overview: Fact<ConfigOverview> = async ({ get }) => {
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
    settings: crio.refusal ? {} : settings,
    configFiles: crio.files.map(({ path }) => path),
    dataFolders: storage ? [storage.root] : [],
  };
};

export const crioRuntime: Runtime = {
  ...CRI_O,
  protocol: 'cri',
  endpointHint: /cri-?o/,
  configDirectories: ['/etc/crio', '/etc/crio/crio.conf.d'],
  async listeners({ get }) {
    const crio = await get(crioFiles);
    return crio.refusal ? undefined : [crio.setting('api.listen', CRI_O.socket)];
  },
  overview,
  async driver({ get }) {
    const crio = await get(crioConfig);
    const { value, source } = cgroupManager(crio);
    if (value !== 'systemd' && value !== 'cgroupfs')
      throw new Broken('runtime-config', "CRI-O's cgroup_manager is not valid");
    return { value, source, reported: crioHas(crio, 'reportsDriver') === false ? undefined : value };
  },
  async cni({ get }) {
    const { setting, pluginDirectories } = await get(crioConfig);
    return {
      configs: setting('network.network_dir', DEFAULT_CNI_CONFIGS),
      plugins: pluginDirectories,
      pluginSetting: 'plugin_dirs',
      skipsBadFiles: true,
      needsLoopback: false,
      networkName: setting('network.cni_default_network').value || undefined,
    };
  },
  sandboxImage: async ({ get }) => (await get(crioConfig)).setting('image.pause_image').value,
  async pulling({ get }) {
    const crio = await get(crioConfig);
    const pauseImage = crio.setting('image.pause_image');
    return { pauseImage: pauseImage.source && pauseImage, sourcesOf: (image) => crioSources(crio, image) };
  },
};
