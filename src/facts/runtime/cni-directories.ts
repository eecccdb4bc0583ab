import type { Sourced } from '../../model/evidence.ts';

export interface CniDirectories {
  configs: Sourced<string>;
  plugins: Sourced<string>[];
  /** The setting that names the plugin directories. */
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
