import type { Files } from '../../../host/host.ts';
import type { Evidence, Sourced } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import { RUNTIMES } from '../daemon.ts';
import type { Fault } from '../fault.ts';
import { at, entriesOf, type Node, textOf } from '../syntax/node.ts';
import { type ConfigFile, loadFiles, spellingOf } from './files.ts';
import { combinePlugins, type Plugins } from './plugins.ts';
import { loadRefusal } from './refusals.ts';
import { PLUGINS, type Traits, traitsOf } from './releases.ts';

export const RUNC_V2 = 'io.containerd.runc.v2';
export const LINUX_V1 = 'io.containerd.runtime.v1.linux';

/** One entry of `containerd.runtimes`. */
export interface Handler {
  name: string;
  type: Sourced<string>;
  /** Absent for the built-in one. */
  table?: Node;
  options?: Node;
  /** The keys of its table below the CRI plugin. */
  keys: string[];
}

/** The config files as one release of containerd reads them. */
export interface Reading extends Plugins {
  version: Version;
  traits: Traits;
  main: Sourced<string>;
  files: ConfigFile[];
  /** Why containerd exits over its files. The rest is then incomplete. */
  refusal?: Fault;
  /** A field below `node`, in any spelling that this release takes. */
  field(node: Node | undefined, ...keys: string[]): Node | undefined;
  /** The CRI plugin's tables, which are one and the same on 1.x. */
  runtime?: Node;
  images?: Node;
  root: Sourced<string>;
  state: Sourced<string>;
  socket: Sourced<string>;
  optPath: Sourced<string>;
  snapshotter: Sourced<string>;
  sandboxImage?: Node;
  defaultName: Sourced<string>;
  handlers: Map<string, Handler>;
  /** Undefined if `defaultName` names none. */
  defaultHandler?: Handler;
}

export function readContainerd(host: Files, main: Sourced<string>, version: Version): Reading {
  const traits = traitsOf(version);
  const spelling = spellingOf(traits);
  // 2.x encodes a plugin's table again, with sorted keys, before it decodes it. So of two spellings the lower case wins.
  const field: Reading['field'] = (node, ...keys) => at(node, keys, (all, name) => spelling(all.toSorted(), name));
  const { files, refusal } = loadFiles(host, main, traits);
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
    field,
    runtime,
    images,
    refusal: refusal ?? loadRefusal(files, plugins, version),
    root: server('/var/lib/containerd', 'root'),
    state: server('/run/containerd', 'state'),
    socket: socket.value ? socket : server(RUNTIMES.containerd.socket, 'grpc', 'address'),
    optPath: stated(field(plugins.tables.get(PLUGINS.opt), 'path'), '/opt/containerd'),
    snapshotter: stated(snapshotter, 'overlayfs'),
    sandboxImage: second ? field(images, 'pinned_images', 'sandbox') : field(images, 'sandbox_image'),
    defaultName,
    handlers,
    defaultHandler: handlers.get(defaultName.value),
  };
}

/** In a plugin's table an empty string replaces the default. */
function stated(node: Node | undefined, otherwise: string): Sourced<string> {
  return typeof node?.value === 'string' ? { value: node.value, source: node.source } : { value: otherwise };
}

function handlersOf(
  containerd: Node | undefined,
  traits: Traits,
  field: Reading['field'],
): Pick<Reading, 'handlers' | 'defaultName'> {
  const handler = (
    name: string,
    table: Node | undefined,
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
  const keepsBuiltIn = traits.secondGeneration || !declared;
  const builtInType = traits.defaultsToShimV2 ? RUNC_V2 : 'io.containerd.runc.v1';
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
  { traits }: Reading,
  { type: { value } }: Handler,
): 'empty' | 'malformed' | 'removed' | undefined {
  if (value === '') return 'empty';
  if (!/^\/|\./.test(value)) return 'malformed';
  return traits.secondGeneration && [LINUX_V1, 'io.containerd.runc.v1'].includes(value) ? 'removed' : undefined;
}

export function disabledAt({ disabled }: Reading, ...ids: string[]): Evidence | undefined {
  return disabled.find(({ value }) => ids.includes(value))?.source;
}

/** Whether this handler's containers get their cgroups from systemd. */
export function systemdCgroup(reading: Reading, { type, options }: Handler): Sourced<boolean> {
  const node =
    type.value === LINUX_V1 && !options
      ? reading.field(reading.runtime, 'systemd_cgroup')
      : reading.field(options, 'SystemdCgroup');
  return { value: node?.value === true, source: node?.source };
}
