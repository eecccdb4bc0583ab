import { posix } from 'node:path';
import { ifCaptured } from '../../../host/host.ts';
import { Broken, CannotLook } from '../../../model/errors.ts';
import type { Sourced } from '../../../model/evidence.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { Version } from '../../../model/version.ts';
import { type Fact, type Host, optional } from '../../fact.ts';
import type { Launch } from '../../launch/launch.ts';
import { isOpaque } from '../../syntax/argument.ts';
import { daemonFlags, requireAllArrived, requireArrived, requireSettled } from '../daemon.ts';
import type { FileRefusal } from '../file-refusal.ts';
import { anyCase, at, type ConfigNode, descendants, entriesOf, merged, textsOf } from '../syntax/node.ts';
import { compare, fields } from '../syntax/schema.ts';
import { parseToml } from '../syntax/toml.ts';
import { CRI_O } from './daemon.ts';
import { crioHas } from './releases.ts';
import { CRIO } from './schema.ts';

export const CRIO_FILE = fields({}, { crio: CRIO });

/** The flag of each setting that is judged. Its variable is CONTAINER_ and the flag's name. */
const FLAGS = {
  root: ['root', 'r'],
  storage_driver: ['storage-driver', 's'],
  'api.listen': ['listen'],
  'runtime.cgroup_manager': ['cgroup-manager'],
  'runtime.conmon': ['conmon'],
  'runtime.conmon_cgroup': ['conmon-cgroup'],
  'runtime.default_runtime': ['default-runtime'],
  'runtime.log_level': ['log-level', 'l'],
  'runtime.pinns_path': ['pinns-path'],
  'image.signature_policy': ['signature-policy'],
  'image.pause_image': ['pause-image'],
  'image.image_volumes': ['image-volumes'],
  'network.network_dir': ['cni-config-dir'],
  'network.cni_default_network': ['cni-default-network'],
} as const;

export interface Crio {
  host: Host;
  launch: Launch;
  version?: Version;
  files: { path: string; root: ConfigNode }[];
  dropInDirectory: string;
  /** Why CRI-O exits over its files. The rest is then incomplete. */
  refusal?: FileRefusal;
  /** From a flag, else a variable, else the files. An empty string counts as set. */
  setting(key: keyof typeof FLAGS, otherwise?: string): Sourced<string>;
  /** From a flag or its variable alone. */
  option(...names: string[]): Required<Sourced<string>> | undefined;
  /** A key below `[crio]`, from the files alone. */
  field(...keys: string[]): ConfigNode | undefined;
  /** The tables below `[crio.runtime.runtimes]`. A later file's table replaces an earlier one whole. */
  handlers: Map<string, ConfigNode>;
  pluginDirectories: Sourced<string>[];
}

export const crioFiles: Fact<Crio> = async (context) => {
  const { host, get } = context;
  const [launch, version] = await Promise.all([get(CRI_O.launch), get(optional(CRI_O.version))]);
  const option: Crio['option'] = (...names) => {
    const name = `CONTAINER_${names[0]?.toUpperCase().replaceAll('-', '_')}`;
    const { value = '', lines: [source] = [] } = launch.environment.get(name) ?? {};
    if (isOpaque(value)) throw new CannotLook(`${name} is only known at run time`);
    return daemonFlags(launch, ...names).at(-1) ?? (value && source ? { value, source } : undefined);
  };
  const main: Sourced<string> = option('config', 'c') ?? { value: '/etc/crio/crio.conf' };
  const dropInDirectory = option('config-dir', 'd')?.value ?? '/etc/crio/crio.conf.d';
  if (dropInDirectory) await requireAllArrived(context, launch, posix.join(dropInDirectory, '*'));
  const { files, refusal } = load(host, launch, main, dropInDirectory, version);
  // No main file that comes later makes up for a drop-in that is refused.
  if (main.value && (!refusal || main.source)) await requireArrived(context, launch, main);
  const all = merged(files.map(({ root }) => root));
  const field: Crio['field'] = (...keys) => at(all, ['crio', ...keys], anyCase);
  const setting: Crio['setting'] = (key, otherwise = '') => {
    const node = field(...key.split('.'));
    return option(...FLAGS[key]) ?? (node ? { value: String(node.value), source: node.source } : { value: otherwise });
  };
  const handlers = new Map(files.flatMap(({ root }) => entriesOf(at(root, ['crio', 'runtime', 'runtimes'], anyCase))));
  const pluginDirectories = pluginDirectoriesOf(launch, option('cni-plugin-dir'), field('network', 'plugin_dirs'));
  return {
    host,
    launch,
    version,
    files,
    dropInDirectory,
    refusal,
    setting,
    option,
    field,
    handlers,
    pluginDirectories,
  };
};

export const crioConfig: Fact<Crio> = async ({ get }) => {
  const crio = await get(crioFiles);
  if (crio.refusal) throw new Broken('runtime-config', 'CRI-O cannot load its config');
  return crio;
};

/** Every use of the flag counts, and each may hold a list, as may its variable. */
function pluginDirectoriesOf(
  launch: Launch,
  option: Sourced<string> | undefined,
  inFiles: ConfigNode | undefined,
): Sourced<string>[] {
  if (!option) return inFiles ? textsOf(inFiles) : [{ value: '/opt/cni/bin' }];
  const flags = daemonFlags(launch, 'cni-plugin-dir');
  return (flags.length > 0 ? flags : [option]).flatMap((one) =>
    one.value.split(',').map((value) => ({ ...one, value })),
  );
}

function load(
  host: Host,
  launch: Launch,
  main: Sourced<string>,
  directory: string,
  version?: Version,
): Pick<Crio, 'files' | 'refusal'> {
  const files: Crio['files'] = [];
  const dropIns =
    directory && (ifCaptured(() => host.stat(directory).type) ?? 'missing') !== 'missing'
      ? filesBelow(host, directory, 0)
      : [];
  if (dropIns.length > LIMITS.imports) throw new CannotLook(`${directory} holds more than ${LIMITS.imports} files`);
  for (const path of [...(main.value ? [main.value] : []), ...dropIns]) {
    requireSettled(launch, path);
    const file = host.read(path);
    const namedBy = path === main.value ? main.source : undefined;
    if (file.text === undefined) {
      if (path === main.value && file.missing && !namedBy) continue;
      return { files, refusal: { kind: 'unreadable', path, problem: file.problem, namedBy } };
    }
    const { root, error } = parseToml(path, file.text, 'lenient');
    if (error) return { files, refusal: { kind: 'syntax', error } };
    const [, broken] = [...descendants(root)].find(([, node]) => node.spansLines) ?? [];
    if (broken && crioHas({ version }, 'wantsInlineTablesOnOneLine')) {
      const error = { reason: 'an inline table must stand on one line', source: broken.source };
      return { files, refusal: { kind: 'syntax', error } };
    }
    const [wrong] = compare(root, CRIO_FILE).wrong;
    if (wrong) return { files, refusal: { kind: 'wrong-type', wrong } };
    files.push({ path, root });
  }
  return { files };
}

/** Whatever their names, in lexical order, and without following links to directories. */
function filesBelow(host: Host, path: string, depth: number): string[] {
  if (host.stat(path).type !== 'directory' || (depth > 0 && host.readLink(path) !== undefined)) return [path];
  if (depth > LIMITS.nesting) throw new CannotLook(`${path} is nested more than ${LIMITS.nesting} levels deep`);
  return host.list(path).flatMap((name) => filesBelow(host, posix.join(path, name), depth + 1));
}
