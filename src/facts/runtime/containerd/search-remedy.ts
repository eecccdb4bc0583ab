import { posix } from 'node:path';
import { ifCaptured } from '../../../host/host.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { shellQuote } from '../../../model/text.ts';
import { type Fact, optional } from '../../fact.ts';
import { kubeletLaunch } from '../../kubelet/launch.ts';
import { requireRuntime } from '../selection.ts';
import type { Draft } from '../syntax/draft.ts';
import { dotted } from '../syntax/node.ts';
import type { Containerd } from './config.ts';
import { placeOf, provenEdit, stateVersion } from './edits.ts';
import type { Reading } from './reading.ts';
import { containerdSearch, optFolder, type Search, type Sought } from './search.ts';
import { falseLeads } from './search-leads.ts';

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
  /** The folder that `fix` puts on containerd's PATH. */
  adds?: string;
}

export const searchReview: Fact<Search & { misplaced: Misplaced[] }> = async ({ get }) => {
  await get(requireRuntime('containerd'));
  const [search, kubelet] = await Promise.all([get(containerdSearch), get(optional(kubeletLaunch))]);
  const { containerd } = search;
  const misplaced: Misplaced[] = [];
  for (const sought of search.sought) {
    const [copy] = sought.copies;
    if (copy === undefined) continue;
    const hints = sought.program.name.includes('/') ? [] : falseLeads(containerd, copy, kubelet);
    misplaced.push({
      ...sought,
      ...remedy(containerd, sought, copy, misplaced),
      copy,
      notes: hints.map(({ note }) => note),
      evidence: [
        sought.setting?.source,
        hints.length > 0 ? containerd.optPath.source : undefined,
        containerd.launch.path.source,
        { path: copy },
        ...hints.flatMap(({ evidence }) => evidence),
      ],
    });
  }
  return { ...search, misplaced };
};

function remedy(
  containerd: Containerd,
  sought: Sought,
  copy: string,
  earlier: readonly Misplaced[],
): Pick<Misplaced, 'file' | 'fix' | 'commands' | 'adds'> {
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

  const shared = earlier.find(({ adds }) => adds === folder);
  if (shared)
    return {
      file: shared.file,
      fix: `The fix for ${shared.program.name} mends this too: it puts ${folder} on containerd's PATH.`,
    };
  const byOpt = optRemedy(containerd, folder);
  // Commands go by line numbers, which a second edit of the same file could no longer trust.
  if (byOpt && !earlier.some(({ file }) => file === byOpt.file)) {
    const other = sought.role === 'shim' ? '' : ` Or name it in the runtime's options, with BinaryName = "${copy}".`;
    return { ...byOpt, fix: byOpt.fix + other, adds: folder };
  }
  // A link needs no restart, and unlike a drop-in it cannot lose to an EnvironmentFile= or a wrapper.
  const searched = containerd.launch.path.value.filter(posix.isAbsolute);
  const link = posix.join(
    searched.find((one) => one === '/usr/local/bin') ?? searched[0] ?? optFolder(containerd) ?? '/',
    program.name,
  );
  const { source, value: folders } = containerd.launch.path;
  const byPath = source
    ? `add ${folder} to the PATH in ${place(source)}`
    : `set Environment=PATH=${[folder, ...folders].join(':')} in a drop-in of containerd.service`;
  return {
    file: link,
    fix: `Link ${link} to ${copy}. Or ${byPath}, run systemctl daemon-reload, and restart containerd.`,
    commands: [`mkdir -p ${shellQuote(posix.dirname(link))}`, `ln -s ${shellQuote(copy)} ${shellQuote(link)}`],
  };
}

function optRemedy(containerd: Containerd, folder: string): Pick<Misplaced, 'file' | 'fix' | 'commands'> | undefined {
  if (posix.basename(folder) !== 'bin' || optFolderIsInUse(containerd)) return undefined;
  const works = (after: Reading): boolean => optFolder(after) === folder;
  const outcome = `which puts ${folder} on containerd's PATH, then restart containerd.`;
  const main = containerd.main.value;
  const byVersion = stateVersion(containerd, works);
  if (byVersion) return { file: main, fix: `Put version = 2 at the top of ${main}, ${outcome}`, commands: byVersion };
  const { path, keys } = placeOf(containerd, 'opt');
  const parent = posix.dirname(folder);
  const commands = provenEdit(containerd, (draft) => draft.set(path, [...keys, 'path'], parent), works);
  return (
    commands && { file: path, fix: `Set path = "${parent}" under [${dotted(keys)}] in ${path}, ${outcome}`, commands }
  );
}

/** Pointing the plugin elsewhere would then lose the programs that it finds now. */
function optFolderIsInUse(containerd: Containerd): boolean {
  const folder = optFolder(containerd);
  return folder !== undefined && (ifCaptured(() => containerd.host.list(folder)) ?? []).length > 0;
}
