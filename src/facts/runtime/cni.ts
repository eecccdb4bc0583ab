import { posix } from 'node:path';
import type { Evidence } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { type Program, programFinder } from '../programs/finder.ts';
import { type CniDirectories, DEBIAN_CNI_PLUGINS, DEFAULT_CNI_PLUGINS } from './cni-directories.ts';
import { type CniFile, cniFile } from './cni-file.ts';
import { ofRuntime } from './selection.ts';

export interface CniPlugin {
  program: Program;
  source?: Evidence;
  /** A usual directory that has it, where those of the runtime do not. */
  elsewhere?: string;
}

export interface PodNetwork {
  directories: CniDirectories;
  /** In the order in which the runtime tries them. */
  files: (CniFile & { path: string })[];
  /** Absent until a network add-on has written one that can be used. */
  chosen?: { path: string; name: string };
  /** The plugins that the chosen file names. */
  pluginTypes: string[];
  /** Those, and what they and the runtime run besides. */
  plugins: CniPlugin[];
}

/** Networks that come with a runtime's package, and serve one machine alone. */
export const STOCK_NETWORKS = ['crio', 'podman', 'containerd-net', 'crio-bridge'];

const MOST_FILES = 100;
const MOST_PLUGINS = 50;
const USUAL_DIRECTORIES = [DEFAULT_CNI_PLUGINS, DEBIAN_CNI_PLUGINS, '/usr/libexec/cni', '/var/lib/cni/bin'];
const DELEGATES: ReadonlyMap<string, string[]> = new Map([['flannel', ['bridge', 'host-local']]]);

export const podNetwork: Fact<PodNetwork> = async ({ host, get }) => {
  const [directories, finder] = await Promise.all([get(ofRuntime('cni')), get(programFinder)]);
  const files = host
    .list(posix.resolve('/', directories.configs.value))
    .filter((name) => /\.(?:conf|conflist|json)$/.test(name))
    .slice(0, MOST_FILES)
    .map((name) => posix.resolve('/', directories.configs.value, name))
    .filter((path) => host.stat(path).type !== 'directory')
    .map((path) => ({ path, ...host.digest(cniFile, path) }));
  const searched = directories.plugins.map(({ value }) => value);
  const usable = (directories.skipsBadFiles ? files : files.slice(0, 1))
    .flatMap((file) => (file.plugins ? [file] : []))
    .filter(({ name }) => name === (directories.networkName ?? name));
  const hasPlugins = ({ plugins }: (typeof usable)[number]): boolean =>
    plugins.slice(0, MOST_PLUGINS).every(({ type }) => !type.includes('/') && !finder.find(type, searched).fault);
  const chosen = usable.find(hasPlugins) ?? usable[0];
  if (!chosen) return { directories, files, pluginTypes: [], plugins: [] };

  const needed = new Map<string, Evidence | undefined>(directories.needsLoopback ? [['loopback', undefined]] : []);
  for (const { type, source } of chosen.plugins.slice(0, MOST_PLUGINS)) {
    for (const name of [type, ...(DELEGATES.get(type) ?? [])]) needed.set(name, source);
  }
  // Pods write these files, so a path in one must never be taken for a program.
  const plugins = [...needed]
    .filter(([name]) => !name.includes('/'))
    .map(([name, source]): CniPlugin => {
      const program = finder.find(name, searched);
      const copy = program.fault?.kind === 'missing' ? finder.find(name, USUAL_DIRECTORIES) : undefined;
      return { program, source, elsewhere: copy?.path && !copy.fault ? posix.dirname(copy.path) : undefined };
    });
  return { directories, files, chosen, pluginTypes: chosen.plugins.map(({ type }) => type), plugins };
};
