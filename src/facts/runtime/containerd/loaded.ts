import type { Files } from '../../../host/host.ts';
import type { Evidence, Sourced } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import { at, type ConfigNode, entriesOf, textOf } from '../syntax/node.ts';
import { CONTAINERD } from './daemon.ts';
import { type ConfigFile, loadFiles, spellingOf } from './files.ts';
import { combinePlugins, type Plugins } from './plugins.ts';
import { type ContainerdRefusal, loadRefusal } from './refusals.ts';
import { PLUGINS, type Traits, traitsOf } from './releases.ts';

export const RUNC_V2 = 'io.containerd.runc.v2';
export const LINUX_V1 = 'io.containerd.runtime.v1.linux';

/** One entry of `containerd.runtimes`. */
export interface Handler {
  name: string;
  type: Sourced<string>;
  /** Absent for the built-in one. */
  table?: ConfigNode;
  options?: ConfigNode;
  /** The keys of its table below the CRI plugin. */
  keys: string[];
}

/** The config files as one release of containerd reads them. */
export interface LoadedConfig extends Plugins {
  version: Version;
  traits: Traits;
  main: Sourced<string>;
  files: ConfigFile[];
  /** The paths and patterns that they import. */
  imports: Sourced<string>[];
  /** Why containerd exits over its files. The rest is then incomplete. */
  refusal?: ContainerdRefusal;
  /** A field below `node`, in any spelling that this release takes. */
  field(node: ConfigNode | undefined, ...keys: string[]): ConfigNode | undefined;
  /** The CRI plugin's tables, which are one and the same on 1.x. */
  runtime?: ConfigNode;
  images?: ConfigNode;
  root: Sourced<string>;
  state: Sourced<string>;
  socket: Sourced<string>;
  optPath: Sourced<string>;
  snapshotter: Sourced<string>;
  sandboxImage?: ConfigNode;
  defaultName: Sourced<string>;
  handlers: Map<string, Handler>;
  /** Undefined if `defaultName` names none. */
  defaultHandler?: Handler;
}

export function readContainerd(host: Files, main: Sourced<string>, version: Version): LoadedConfig {
  const traits = traitsOf(version);
  const spelling = spellingOf(traits);
  // 2.x encodes a plugin's table again, with sorted keys, before it decodes it. So of two spellings the lower case wins.
  const field: LoadedConfig['field'] = (node, ...keys) => at(node, keys, (all, name) => spelling(all.toSorted(), name));
  const { files, imports, refusal } = loadFiles(host, main, traits);
  const plugins = combinePlugins(files, traits);
  const server = (otherwise: string, ...keys: string[]): Sourced<string> =>
    files.map(({ root }) => textOf(field(root, ...keys))).findLast(({ value }) => value) ?? { value: otherwise };
  const second = traits.secondGeneration;
  const runtime = plugins.tables.get(second ? PLUGINS.runtime : PLUGINS.cri);
  const images = plugins.tables.get(second ? PLUGINS.images : PLUGINS.cri);
  const socket = textOf(traits.migratesEachFile ? field(plugins.tables.get(PLUGINS.grpc), 'address') : undefined);
  const { handlers, defaultName } = handlersOf(field(runtime, 'containerd'), traits, field);
  const snapshotter = second ? field(images, 'snapshotter') : field(images, 'containerd', 'snapshotter');
  return {
    ...plugins,
    version,
    traits,
    main,
    files,
    imports,
    field,
    runtime,
    images,
    refusal: refusal ?? loadRefusal(files, plugins, version),
    root: server('/var/lib/containerd', 'root'),
    state: server('/run/containerd', 'state'),
    socket: socket.value ? socket : server(CONTAINERD.socket, 'grpc', 'address'),
    optPath: stated(field(plugins.tables.get(PLUGINS.opt), 'path'), '/opt/containerd'),
    snapshotter: stated(snapshotter, 'overlayfs'),
    sandboxImage: second ? field(images, 'pinned_images', 'sandbox') : field(images, 'sandbox_image'),
    defaultName,
    handlers,
    defaultHandler: handlers.get(defaultName.value),
  };
}

/** In a plugin's table an empty string replaces the default. */
function stated(node: ConfigNode | undefined, otherwise: string): Sourced<string> {
  return typeof node?.value === 'string' ? { value: node.value, source: node.source } : { value: otherwise };
}

function handlersOf(
  containerd: ConfigNode | undefined,
  traits: Traits,
  field: LoadedConfig['field'],
): Pick<LoadedConfig, 'handlers' | 'defaultName'> {
  const handler = (
    name: string,
    table: ConfigNode | undefined,
    type: string,
    keys = ['runtimes', name],
  ): [string, Handler] => [
    name,
    {
      name,
      table,
      type: stated(field(table, 'runtime_type'), type),
      options: field(table, 'options'),
      keys: ['containerd', ...keys],
    },
  ];
  const declared = field(containerd, 'runtimes');
  // On 1.x a runtimes table takes the place of the built-in one.
  const keepsBuiltIn = traits.secondGeneration || traits.defaultsToLinuxV1 || !declared;
  const builtInType = traits.defaultsToShimV2 ? RUNC_V2 : traits.defaultsToLinuxV1 ? LINUX_V1 : 'io.containerd.runc.v1';
  const handlers = new Map([
    ...(keepsBuiltIn ? [handler('runc', undefined, builtInType)] : []),
    ...entriesOf(declared).map(([name, table]) =>
      handler(name, table, keepsBuiltIn && name === 'runc' ? builtInType : ''),
    ),
  ]);
  const legacy = traits.secondGeneration ? undefined : field(containerd, 'default_runtime');
  const { value, source } = textOf(field(legacy, 'runtime_type'));
  if (!value) return { handlers, defaultName: stated(field(containerd, 'default_runtime_name'), 'runc') };
  return {
    handlers: handlers.set(...handler('default', legacy, '', ['default_runtime'])),
    defaultName: { value: 'default', source },
  };
}

export function isLegacyDefault({ keys }: Handler): boolean {
  return keys[1] === 'default_runtime';
}

export function usesRunc({ type }: Handler): boolean {
  return type.value.startsWith('io.containerd.runc.') || type.value === LINUX_V1;
}

/** Why no container can be made with this handler. */
export function typeProblem(
  { traits }: LoadedConfig,
  { type: { value } }: Handler,
): 'empty' | 'malformed' | 'removed' | undefined {
  if (value === '') return 'empty';
  if (!/^\/|\./.test(value)) return 'malformed';
  return traits.secondGeneration && [LINUX_V1, 'io.containerd.runc.v1'].includes(value) ? 'removed' : undefined;
}

export function disabledAt({ disabled }: LoadedConfig, ...ids: string[]): Evidence | undefined {
  return disabled.find(({ value }) => ids.includes(value))?.source;
}

/** Whether this handler's containers get their cgroups from systemd. */
export function systemdCgroup(loaded: LoadedConfig, { type, options }: Handler): Sourced<boolean> {
  const node =
    type.value === LINUX_V1 && !options
      ? loaded.field(loaded.runtime, 'systemd_cgroup')
      : loaded.field(options, 'SystemdCgroup');
  return { value: node?.value === true, source: node?.source };
}
