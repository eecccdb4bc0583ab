import { exists, ifCaptured } from '../../../host/host.ts';
import { readOsRelease } from '../../system/os-release.ts';
import {
  type CniDirectories,
  DEBIAN_CNI_PLUGINS,
  DEFAULT_CNI_CONFIGS,
  DEFAULT_CNI_PLUGINS,
} from '../cni-directories.ts';
import { textOf, textsOf } from '../syntax/node.ts';
import type { Containerd } from './config.ts';

export function containerdCni(containerd: Containerd): CniDirectories {
  const { field, runtime: cri, traits, defaultHandler } = containerd;
  const one = textOf(field(cri, 'cni', 'bin_dir'));
  const several = traits.hasBinDirs ? textsOf(field(cri, 'cni', 'bin_dirs')) : [];
  const named = one.value ? [one] : several;
  const own = textOf(field(defaultHandler?.table, 'cni_conf_dir'));
  return {
    configs: own.value ? own : textOf(field(cri, 'cni', 'conf_dir'), DEFAULT_CNI_CONFIGS),
    plugins: named.length > 0 ? named : builtInPluginDirectories(containerd).map((value) => ({ value })),
    pluginSetting: several.length > 0 && !one.value ? 'bin_dirs' : 'bin_dir',
    skipsBadFiles: false,
    needsLoopback: field(cri, 'cni', 'use_internal_loopback')?.value !== true,
  };
}

/** Debian patches the default of its own package: 1.7 looks in its directory alone, and 2.x in both. */
function builtInPluginDirectories({ host, launch, version }: Containerd): string[] {
  const isDebians =
    launch.program.realPath === '/usr/bin/containerd' &&
    readOsRelease(host).ID === 'debian' &&
    ifCaptured(() => exists(host, '/var/lib/dpkg/info/containerd.list'));
  if (!isDebians || (version.major < 2 && version.minor < 7)) return [DEFAULT_CNI_PLUGINS];
  return version.major < 2 ? [DEBIAN_CNI_PLUGINS] : [DEFAULT_CNI_PLUGINS, DEBIAN_CNI_PLUGINS];
}
