import { exists, ifCaptured } from '../../host/host.ts';
import { NotApplicable } from '../../model/errors.ts';
import type { Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { loadableSettings } from '../kubelet/settings.ts';
import { readOsRelease } from '../system/os-release.ts';
import { type Containerd, containerdReadings, whicheverRelease } from './containerd/config.ts';
import { crioConfig } from './crio/config.ts';
import { daemonFlags, daemonLaunch, type RuntimeKind } from './daemon.ts';
import { runtime } from './selection.ts';
import { textOf, textsOf } from './syntax/node.ts';

export interface CniFolders {
  configs: Sourced<string>;
  plugins: Sourced<string>[];
  /** The setting that names the plugin folders. */
  pluginSetting: string;
  /** containerd takes the first file, good or bad. The others take the first that they can use. */
  skipsBadFiles: boolean;
  needsLoopback: boolean;
  /** Only the network of this name counts. */
  networkName?: string;
}

export const DEFAULT_CNI_CONFIGS = '/etc/cni/net.d';
export const DEFAULT_CNI_PLUGINS = '/opt/cni/bin';
export const DEBIAN_CNI_PLUGINS = '/usr/lib/cni';

export function containerdCni(containerd: Containerd): CniFolders {
  const { field, runtime: cri, traits, defaultHandler } = containerd;
  const one = textOf(field(cri, 'cni', 'bin_dir'));
  const several = traits.hasBinDirs ? textsOf(field(cri, 'cni', 'bin_dirs')) : [];
  const named = one.value ? [one] : several;
  const own = textOf(field(defaultHandler?.table, 'cni_conf_dir'));
  return {
    configs: own.value ? own : textOf(field(cri, 'cni', 'conf_dir'), DEFAULT_CNI_CONFIGS),
    plugins: named.length > 0 ? named : builtInPluginFolders(containerd).map((value) => ({ value })),
    pluginSetting: several.length > 0 && !one.value ? 'bin_dirs' : 'bin_dir',
    skipsBadFiles: false,
    needsLoopback: field(cri, 'cni', 'use_internal_loopback')?.value !== true,
  };
}

/** Debian patches the default of its own package: 1.7 looks in its folder alone, and 2.x in both. */
function builtInPluginFolders({ host, launch, version }: Containerd): string[] {
  const isDebians =
    launch.program.realPath === '/usr/bin/containerd' &&
    readOsRelease(host).ID === 'debian' &&
    ifCaptured(() => exists(host, '/var/lib/dpkg/info/containerd.list'));
  if (!isDebians || (version.major < 2 && version.minor < 7)) return [DEFAULT_CNI_PLUGINS];
  return version.major < 2 ? [DEBIAN_CNI_PLUGINS] : [DEFAULT_CNI_PLUGINS, DEBIAN_CNI_PLUGINS];
}

function fromFlags(flag: (name: string) => Sourced<string> | undefined, defaultPlugin: string): CniFolders {
  if ((flag('network-plugin')?.value ?? defaultPlugin) !== 'cni')
    throw new NotApplicable('--network-plugin is not cni');
  const folders = flag('cni-bin-dir') ?? { value: DEFAULT_CNI_PLUGINS };
  return {
    configs: flag('cni-conf-dir') ?? { value: DEFAULT_CNI_CONFIGS },
    plugins: folders.value.split(',').map((value) => ({ value, source: folders.source })),
    pluginSetting: '--cni-bin-dir',
    skipsBadFiles: true,
    needsLoopback: true,
  };
}

const FOLDERS: Readonly<Record<RuntimeKind, Fact<CniFolders>>> = {
  containerd: async ({ get }) =>
    whicheverRelease(await get(containerdReadings), containerdCni, ({ configs }) => configs.value),
  async crio({ get }) {
    const { setting, pluginFolders } = await get(crioConfig);
    return {
      configs: setting('network.network_dir', DEFAULT_CNI_CONFIGS),
      plugins: pluginFolders,
      pluginSetting: 'plugin_dirs',
      skipsBadFiles: true,
      needsLoopback: false,
      networkName: setting('network.cni_default_network').value || undefined,
    };
  },
  docker: async ({ get }) => fromFlags((await get(loadableSettings)).flag, ''),
  async 'cri-dockerd'({ get }) {
    const launch = await get(daemonLaunch('cri-dockerd'));
    return fromFlags((name) => daemonFlags(launch, name).at(-1), 'cni');
  },
};

export const cniFolders: Fact<CniFolders> = async ({ get }) => get(FOLDERS[(await get(runtime)).kind]);
