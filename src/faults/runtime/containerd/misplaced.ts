import { posix } from 'node:path';
import { type Fact, optional } from '../../../facts/fact.ts';
import { kubeletLaunch } from '../../../facts/kubelet/launch.ts';
import type { Launch } from '../../../facts/launch/launch.ts';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { CONTAINERD } from '../../../facts/runtime/containerd/daemon.ts';
import type { LoadedConfig } from '../../../facts/runtime/containerd/loaded.ts';
import { containerdSearch, optDirectory, type Search, type Sought } from '../../../facts/runtime/containerd/search.ts';
import { RUNTIMES } from '../../../facts/runtime/index.ts';
import { runtime } from '../../../facts/runtime/selection.ts';
import { ifCaptured } from '../../../host/host.ts';
import { NotApplicable } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import { type Fix, link, makeDirectory } from '../../../model/fix.ts';
import type { Problem } from '../../../model/problem.ts';
import { configFix, setKey } from './edits.ts';
import { falseLeads } from './search-leads.ts';

/** With a problem for each program that is installed where containerd will not look. */
export const searchReview: Fact<Search & { misplaced: Problem[] }> = async ({ get }) => {
  const { kind } = await get(runtime);
  if (kind !== CONTAINERD.kind) throw new NotApplicable(`the kubelet uses ${RUNTIMES[kind].title}`);
  const [search, kubelet] = await Promise.all([get(containerdSearch), get(optional(kubeletLaunch))]);
  // The opt plugin has one path, which goes to the first that can use it.
  const forOpt = search.sought
    .flatMap(({ program, copies }) => (program.name.includes('/') ? [] : copies.slice(0, 1).map(posix.dirname)))
    .find((directory) => posix.basename(directory) === 'bin');
  const misplaced = search.sought.flatMap((sought) =>
    sought.copies.slice(0, 1).map(
      (copy): Problem => ({
        ...notFound(search.containerd, sought, copy, kubelet),
        fix: {
          ...(namedFix(search.containerd, sought, copy) ??
            (posix.dirname(copy) === forOpt ? optFix(search.containerd, sought, copy) : undefined) ??
            linkFix(search.containerd, sought, copy)),
          setting: permanentSetting(sought, copy),
        },
      }),
    ),
  );
  return { ...search, misplaced };
};

function permanentSetting({ role, wrapper }: Sought, copy: string): Fix['setting'] {
  if (wrapper) return undefined;
  return role === 'shim' ? { key: 'containerd.runtime_path' } : { key: 'containerd.BinaryName', value: copy };
}

function notFound(containerd: Containerd, sought: Sought, copy: string, kubelet?: Launch): Problem {
  const { program, setting, handler, isDefault, role, wrapper } = sought;
  const [name, directory] = [posix.basename(program.name), posix.dirname(copy)];
  const leads = program.name.includes('/') ? [] : falseLeads(containerd, copy, kubelet);
  const consequence = isDefault ? 'No pod will start' : `No pod of the runtime class ${handler.name} will start`;
  const reason = program.path
    ? `${setting?.key} names ${program.name}, which does not exist. ${name} is installed as ${copy}.`
    : `${wrapper ? `containerd's OCI runtime hands over to ${name}, and will not find it` : `containerd will not find its ${role}, ${name}`}. It is installed in ${directory}, which containerd does not search.`;
  return {
    cause: role === 'shim' ? 'shim-not-on-path' : 'oci-runtime-not-on-path',
    stops: isDefault ? 'pods' : undefined,
    summary: `containerd will not find ${name}, which is in ${directory}`,
    message: [`${consequence}: ${reason}`, ...leads.map(({ note }) => note)].join(' '),
    observed: program.path
      ? `${setting?.key} = "${program.name}"`
      : `containerd searches ${program.searched.join(':')}`,
    expected: program.path ? `"${copy}"` : `${directory} among them`,
    evidence: [
      setting?.source ?? wrapper,
      leads.length > 0 ? containerd.optPath.source : undefined,
      containerd.launch.path.source,
      { path: copy },
      ...leads.flatMap(({ evidence }) => evidence),
    ],
  };
}

function namedFix(containerd: Containerd, { program, setting, handler }: Sought, copy: string): Fix | undefined {
  if (!setting || !program.name.includes('/')) return undefined;
  const keys = [...handler.keys, ...(setting.key === 'BinaryName' ? ['options'] : []), setting.key];
  const works = (after: LoadedConfig): boolean => after.field(after.runtime, ...keys)?.value === copy;
  return configFix(containerd, [setKey('runtime', keys, copy, setting.source.path)], works);
}

function optFix(containerd: Containerd, { role, wrapper }: Sought, copy: string): Fix | undefined {
  if (optDirectoryIsInUse(containerd)) return undefined;
  const directory = posix.dirname(copy);
  const fix = configFix(
    containerd,
    [setKey('opt', ['path'], posix.dirname(directory))],
    (after) => optDirectory(after) === directory,
  );
  const alternatives =
    role === 'shim' || wrapper ? [] : [`Name it in the runtime's options, with BinaryName = "${copy}".`];
  return fix.steps && { ...fix, text: `${fix.text} That puts ${directory} on containerd's PATH.`, alternatives };
}

/** A link needs no restart, and unlike a drop-in it cannot lose to an EnvironmentFile= or a wrapper. */
function linkFix(containerd: Containerd, { program }: Sought, copy: string): Fix {
  const { source, value: directories } = containerd.launch.path;
  const searched = directories.filter(posix.isAbsolute);
  const home = searched.find((one) => one === '/usr/local/bin') ?? searched[0] ?? optDirectory(containerd) ?? '/';
  const [path, directory] = [posix.join(home, program.name), posix.dirname(copy)];
  const byPath = source
    ? `Add ${directory} to the PATH in ${place(source)}`
    : `Set Environment=PATH=${[directory, ...directories].join(':')} in a drop-in of containerd.service`;
  return {
    text: `Link ${path} to ${copy}.`,
    steps: [makeDirectory(home), link(path, copy)],
    alternatives: [`${byPath}, run systemctl daemon-reload, and restart containerd.`],
  };
}

/** Pointing the plugin elsewhere would then lose the programs that it finds now. */
function optDirectoryIsInUse(containerd: Containerd): boolean {
  const directory = optDirectory(containerd);
  return directory !== undefined && (ifCaptured(() => containerd.host.list(directory)) ?? []).length > 0;
}
