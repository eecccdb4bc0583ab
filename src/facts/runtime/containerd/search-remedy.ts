import { posix } from 'node:path';
import { ifCaptured } from '../../../host/host.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { listed, shellQuote } from '../../../model/text.ts';
import { type Fact, optional } from '../../fact.ts';
import { kubeletLaunch } from '../../kubelet/launch.ts';
import { linesOf } from '../../system/kernel-files.ts';
import { requireRuntime } from '../selection.ts';
import type { Draft } from '../syntax/draft.ts';
import { dotted } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import { placeOf, provenEdit } from './edits.ts';
import { pluginTables } from './plugins.ts';
import { disabledAt, type Reading } from './reading.ts';
import { longId, PLUGINS } from './releases.ts';
import { containerdSearch, optFolder, type Search, type Sought } from './search.ts';
import { whyUnread } from './unread.ts';

/** A program that is installed where containerd will not look. */
export interface Misplaced extends Sought {
  copy: string;
  /** Sentences on settings that seem to lead containerd there, and do not. */
  notes: string[];
  evidence: (Evidence | undefined)[];
  /** The file that `fix` edits. */
  file: string;
  fix: string;
  commands?: string[];
}

export const searchReview: Fact<Search & { misplaced: Misplaced[] }> = async ({ get }) => {
  await get(requireRuntime('containerd'));
  const [search, kubelet] = await Promise.all([get(containerdSearch), get(optional(kubeletLaunch))]);
  const { containerd } = search;
  const login = linesOf(
    '/etc/environment',
    ifCaptured(() => containerd.host.read('/etc/environment').text),
  );
  const edited = new Set<string>();
  const misplaced = search.sought.flatMap((sought): Misplaced[] => {
    const [copy] = sought.copies;
    if (copy === undefined) return [];
    const folder = posix.dirname(copy);
    const decoys = [
      kubelet?.path.value.includes(folder) ? kubelet.path.source : undefined,
      login.find(({ text }) => text.includes('PATH=') && text.split(/[=:"']/).includes(folder)),
    ].flatMap((source) => (source && !sought.program.name.includes('/') ? [source] : []));
    const opt = optNote(containerd, folder);
    const elsewhere = listed(decoys.map(place));
    const notes = [opt?.note, elsewhere && `The PATH in ${elsewhere} has that folder, but containerd does not get it.`];
    // Commands go by line numbers, which a second edit of the same file could no longer trust.
    const advice = remedy(containerd, sought, copy, edited);
    edited.add(advice.file);
    const evidence = [sought.setting?.source, opt?.source, containerd.launch.path.source, { path: copy }, ...decoys];
    return [{ ...sought, ...advice, copy, notes: notes.flatMap((note) => note || []), evidence }];
  });
  return { ...search, misplaced };
};

function optNote(containerd: Containerd, folder: string): { note: string; source: Evidence } | undefined {
  const { optPath, files, traits } = containerd;
  const off = disabledAt(containerd, PLUGINS.opt);
  if (off)
    return { note: `The opt plugin is disabled, so ${posix.join(optPath.value, 'bin')} is not searched.`, source: off };
  if (optPath.source && posix.resolve('/', optPath.value) === folder) {
    const note = `The opt plugin (${PLUGINS.opt}) appends /bin to its path, so it adds ${folder}/bin.`;
    return { note, source: optPath.source };
  }
  for (const file of files) {
    const [name, node] = pluginTables(file, traits).find(([one]) => longId(one) === PLUGINS.opt) ?? [];
    const unread = name === undefined ? undefined : whyUnread(containerd, file, name);
    if (unread && node)
      return {
        note: `containerd ignores the opt table at ${place(node.source)}, because ${unread.reason}.`,
        source: node.source,
      };
  }
  return optPath.source && { note: `The opt plugin adds only ${optFolder(containerd)}.`, source: optPath.source };
}

function remedy(
  containerd: Containerd,
  sought: Sought,
  copy: string,
  edited: ReadonlySet<string>,
): Pick<Misplaced, 'file' | 'fix' | 'commands'> {
  const { program, setting, handler } = sought;
  const folder = posix.dirname(copy);
  if (setting && program.name.includes('/')) {
    const { key, source } = setting;
    const inner = [...handler.keys, ...(key === 'BinaryName' ? ['options'] : []), key];
    const edit = (draft: Draft): Draft =>
      draft.set(source.path, [...placeOf(containerd, 'runtime').keys, ...inner], copy);
    const works = (after: Reading): boolean => after.field(after.runtime, ...inner)?.value === copy;
    const fix = `Set ${key} = "${copy}" in ${place(source)}, then restart containerd.`;
    return { file: source.path, fix, commands: provenEdit(containerd, edit, works) };
  }

  const { path, keys } = placeOf(containerd, 'opt');
  const parent = posix.dirname(folder);
  const byOpt =
    posix.basename(folder) === 'bin' &&
    !edited.has(path) &&
    !optFolderIsInUse(containerd) &&
    provenEdit(
      containerd,
      (draft) => draft.set(path, [...keys, 'path'], parent),
      (after) => optFolder(after) === folder,
    );
  if (byOpt) {
    const other = sought.role === 'shim' ? '' : ` Or name it in the runtime's options, with BinaryName = "${copy}".`;
    const fix = `Set path = "${parent}" under [${dotted(keys)}] in ${path}, which puts ${folder} on containerd's PATH, then restart containerd.${other}`;
    return { file: path, fix, commands: byOpt };
  }
  // A link needs no restart, and unlike a drop-in it cannot lose to an EnvironmentFile= or a wrapper.
  const searched = containerd.launch.path.value.filter(posix.isAbsolute);
  const link = posix.join(
    searched.find((one) => one === '/usr/local/bin') ?? searched[0] ?? optFolder(containerd) ?? '/',
    program.name,
  );
  const where = containerd.launch.path.source
    ? `the PATH in ${place(containerd.launch.path.source)}`
    : 'PATH in a drop-in of containerd.service';
  return {
    file: link,
    fix: `Link ${link} to ${copy}. Or add ${folder} to ${where}, and restart containerd.`,
    commands: [`mkdir -p ${shellQuote(posix.dirname(link))}`, `ln -s ${shellQuote(copy)} ${shellQuote(link)}`],
  };
}

/** Pointing the plugin elsewhere would then lose the programs that it finds now. */
function optFolderIsInUse(containerd: Containerd): boolean {
  const folder = optFolder(containerd);
  return folder !== undefined && (ifCaptured(() => containerd.host.list(folder)) ?? []).length > 0;
}
