import { posix } from 'node:path';
import type { Evidence } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { type Program, programFinder } from '../programs/finder.ts';
import { type CniFile, cniFile } from './cni-file.ts';
import { type CniFolders, cniFolders, DEBIAN_CNI_PLUGINS, DEFAULT_CNI_PLUGINS } from './cni-folders.ts';

export interface CniPlugin {
  program: Program;
  source?: Evidence;
  /** A usual folder that has it, where those of the runtime do not. */
  elsewhere?: string;
}

export interface PodNetwork {
  folders: CniFolders;
  /** In the order in which the runtime tries them. */
  files: (CniFile & { path: string })[];
  /** Absent until a network add-on has written one that can be used. */
  chosen?: { path: string; name: string };
  /** The plugins that the chosen file names. */
  pluginTypes: string[];
  /** Those, and what they and the runtime run besides. */
  plugins: CniPlugin[];
}

const MOST_FILES = 100;
const MOST_PLUGINS = 50;
const USUAL_FOLDERS = [DEFAULT_CNI_PLUGINS, DEBIAN_CNI_PLUGINS, '/usr/libexec/cni', '/var/lib/cni/bin'];
const DELEGATES: ReadonlyMap<string, string[]> = new Map([['flannel', ['bridge', 'host-local']]]);

export const podNetwork: Fact<PodNetwork> = async ({ host, get }) => {
  const [folders, finder] = await Promise.all([get(cniFolders), get(programFinder)]);
  const files = host
    .list(posix.resolve('/', folders.configs.value))
    .filter((name) => /\.(?:conf|conflist|json)$/.test(name))
    .slice(0, MOST_FILES)
    .map((name) => posix.resolve('/', folders.configs.value, name))
    .filter((path) => host.stat(path).type !== 'directory')
    .map((path) => ({ path, ...host.digest(cniFile, path) }));
  const searched = folders.plugins.map(({ value }) => value);
  const usable = (folders.skipsBadFiles ? files : files.slice(0, 1))
    .flatMap((file) => (file.plugins ? [file] : []))
    .filter(({ name }) => name === (folders.networkName ?? name));
  const hasPlugins = ({ plugins }: (typeof usable)[number]): boolean =>
    plugins.slice(0, MOST_PLUGINS).every(({ type }) => !finder.find(type, searched).fault);
  const chosen = usable.find(hasPlugins) ?? usable[0];
  if (!chosen) return { folders, files, pluginTypes: [], plugins: [] };

  const needed = new Map<string, Evidence | undefined>(folders.needsLoopback ? [['loopback', undefined]] : []);
  for (const { type, source } of chosen.plugins.slice(0, MOST_PLUGINS)) {
    for (const name of [type, ...(DELEGATES.get(type) ?? [])]) needed.set(name, source);
  }
  const plugins = [...needed].map(([name, source]): CniPlugin => {
    const program = finder.find(name, searched);
    const copy = program.fault?.kind === 'missing' ? finder.find(name, USUAL_FOLDERS) : undefined;
    return { program, source, elsewhere: copy?.path && !copy.fault ? posix.dirname(copy.path) : undefined };
  });
  return { folders, files, chosen, pluginTypes: chosen.plugins.map(({ type }) => type), plugins };
};
