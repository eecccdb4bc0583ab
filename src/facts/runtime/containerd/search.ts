import { posix } from 'node:path';
import { Broken } from '../../../model/errors.ts';
import type { Evidence, Sourced } from '../../../model/evidence.ts';
import { type Fact, optional } from '../../fact.ts';
import { copiesOf } from '../../programs/copies.ts';
import { type Program, type ProgramFinder, programFinder } from '../../programs/finder.ts';
import { unlessInstalledFirst } from '../daemon.ts';
import { brokenDelegates } from '../oci-wrapper.ts';
import { descendants, textOf } from '../syntax/node.ts';
import { type Containerd, containerdConfigs, whicheverRelease } from './config.ts';
import { disabledAt, type Handler, LINUX_V1, type LoadedConfig, typeProblem, usesRunc } from './loaded.ts';
import { PLUGINS } from './releases.ts';

const MOST_NAMES = 20;

/** A program that containerd runs for a pod, as its own search finds it. */
export interface Sought {
  role: 'shim' | 'OCI runtime';
  handler: Handler;
  isDefault: boolean;
  program: Program;
  /** The setting that names it, if one does. */
  setting?: { key: string; source: Evidence };
  /** Where it is not containerd that runs it, but its OCI runtime: the place that says so. */
  wrapper?: Evidence;
  /** Working copies elsewhere, where the search finds none. */
  copies: string[];
}

export interface Search {
  containerd: Containerd;
  /** The daemon's PATH once the opt plugin has changed it. */
  path: string[];
  sought: Sought[];
}

/** The directory that the opt plugin puts before the PATH. */
export function optDirectory(loaded: LoadedConfig): string | undefined {
  return disabledAt(loaded, PLUGINS.opt) ? undefined : posix.resolve('/', loaded.optPath.value, 'bin');
}

export function ownDirectory({ launch: { program } }: Containerd): string {
  return posix.dirname(program.realPath ?? program.path ?? '/');
}

export const containerdSearch: Fact<Search> = async ({ get }) => {
  const [releases, finder] = await Promise.all([get(containerdConfigs), get(programFinder)]);
  const search = whicheverRelease(
    releases,
    (containerd) => searchAs(containerd, finder),
    ({ sought }) => sought.filter(({ isDefault }) => isDefault).map(({ program }) => program.path),
  );
  for (const one of search.sought.filter(({ program }) => isAbsent(program))) {
    // containerd's PATH is of no help to a wrapper that names a full path, or sets its own.
    if (one.wrapper && !search.path.every((directory) => one.program.searched.includes(directory))) continue;
    const name = posix.basename(one.program.name);
    // A setting that does not work still shows where the operator put the program.
    const opt = search.containerd.optPath.value;
    const named = binaryNames(search.containerd).map(({ value }) => posix.dirname(value));
    const { path, fault, gap } = finder.find(name, [opt, posix.join(opt, 'bin'), ...named]);
    one.copies = path && !fault && !gap ? [path] : ((await get(optional(copiesOf(name)))) ?? []);
  }
  return search;
};

/** Every line that seems to give the path of an OCI runtime, in whatever table and spelling. */
export function binaryNames({ files }: Containerd): (Required<Sourced<string>> & { keys: string[] })[] {
  return files
    .flatMap(({ root }) => [...descendants(root)])
    .flatMap(([keys, { value, source }]) =>
      typeof value === 'string' && value.startsWith('/') && /^binary[-_]?name$/i.test(keys.at(-1) ?? '')
        ? [{ keys, value, source }]
        : [],
    )
    .slice(0, MOST_NAMES);
}

function isAbsent({ fault }: Program): boolean {
  return fault?.kind === 'missing';
}

function searchAs(containerd: Containerd, finder: ProgramFinder): Search {
  const { host, launch, handlers, defaultHandler } = containerd;
  if (!defaultHandler || typeProblem(containerd, defaultHandler))
    throw new Broken('runtime-config', 'containerd has no usable default runtime');
  const opt = optDirectory(containerd);
  const path = [...new Set([...(opt ? [opt] : []), ...launch.path.value])];

  const sought = [...handlers.values()]
    .filter((handler) => !typeProblem(containerd, handler) && (handler.table || handler === defaultHandler))
    .flatMap((handler) =>
      programsOf(containerd, handler).flatMap(({ role, name, setting }): Sought[] => {
        // Only the shim is also sought in containerd's own directory.
        const directories = role === 'shim' ? [...new Set([...path, ownDirectory(containerd)])] : path;
        const program = unlessInstalledFirst(launch, finder.find(name, directories));
        const one = { role, handler, isDefault: handler === defaultHandler, copies: [] };
        const behind = role === 'shim' ? [] : brokenDelegates({ host, launch, finder, path }, program);
        return [
          { ...one, program, setting },
          ...behind.map(({ program, source }) => ({ ...one, program, wrapper: source })),
        ];
      }),
    );
  return { containerd, path, sought };
}

type Named = Pick<Sought, 'role' | 'setting'> & { name: string };

function programsOf({ field, traits }: Containerd, handler: Handler): Named[] {
  const named = (role: Sought['role'], key: string, parent: Handler['table'], otherwise: string): Named => {
    const { value, source } = textOf(field(parent, key), otherwise);
    return { role, name: value, setting: source && { key, source } };
  };
  const { value: type, source } = handler.type;
  if (type === LINUX_V1) {
    return [
      { role: 'shim', name: 'containerd-shim', setting: source && { key: 'runtime_type', source } },
      named('OCI runtime', 'runtime_engine', handler.table, 'runc'),
    ];
  }
  const byType = type.startsWith('/') ? type : `containerd-shim-${type.split('.').slice(-2).join('-')}`;
  const shim = named('shim', 'runtime_path', traits.hasRuntimePath ? handler.table : undefined, byType);
  shim.setting ??= source && { key: 'runtime_type', source };
  return usesRunc(handler) ? [shim, named('OCI runtime', 'BinaryName', handler.options, 'runc')] : [shim];
}
