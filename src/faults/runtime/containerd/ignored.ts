import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { spellingOf } from '../../../facts/runtime/containerd/files.ts';
import { LINUX_V1, type LoadedConfig, systemdCgroup, usesRunc } from '../../../facts/runtime/containerd/loaded.ts';
import { pluginTables } from '../../../facts/runtime/containerd/plugins.ts';
import { pluginSchemas } from '../../../facts/runtime/containerd/refusals.ts';
import { longId, PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { RUNC_OPTIONS, SERVER } from '../../../facts/runtime/containerd/schema.ts';
import { at, type ConfigNode, descendants, dotted, table } from '../../../facts/runtime/syntax/node.ts';
import { compare, fields } from '../../../facts/runtime/syntax/schema.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { ignoredKeys, MOST_REPORTED } from '../wording.ts';
import { configFix, setDriver } from './edits.ts';
import { whyUnread } from './unread.ts';

/** What stands in the files and has no effect, though containerd starts. */
export function ignoredSettings(containerd: Containerd): Problem[] {
  return [unreadTables, strayKeys, oldSandboxImage, oddHandlers].flatMap((rule) =>
    rule(containerd).slice(0, MOST_REPORTED),
  );
}

function unreadTables(containerd: Containerd): Problem[] {
  const { files, traits } = containerd;
  // An id without its quotes, [plugins.io.containerd...], makes a table for a plugin named "io".
  const judged: string[] = [PLUGINS.cri, PLUGINS.runtime, PLUGINS.images, PLUGINS.opt, longId('io')];
  return files.slice(0, 50).flatMap((file) =>
    pluginTables(file, traits).flatMap(([name, node]): Problem[] => {
      const unread =
        judged.includes(longId(name)) && node.entries?.size ? whyUnread(containerd, file, name) : undefined;
      if (!unread || (unread.isReplaced && isRepeatedIn(containerd.tables.get(longId(name)), node))) return [];
      const byVersion = unread.needsVersion ? configFix(containerd, [], () => true) : undefined;
      return [
        {
          summary: `containerd ignores [${dotted(['plugins', name])}] in ${file.path}`,
          message: `containerd ignores that table and all below it, because ${unread.reason}.`,
          evidence: [node.source],
          cause: 'runtime-setting-ignored',
          fix: byVersion?.steps ? byVersion : `${unread.fix} Then restart containerd.`,
        },
      ];
    }),
  );
}

/** NVIDIA's toolkit, for one, copies the whole table into the import that replaces it. */
function isRepeatedIn(read: ConfigNode | undefined, unread: ConfigNode): boolean {
  return [...descendants(unread)].every(([keys]) => at(read, keys));
}

function defaultsToSystemd(loaded: LoadedConfig): boolean {
  return loaded.defaultHandler !== undefined && systemdCgroup(loaded, loaded.defaultHandler).value;
}

function strayKeys({ files, traits, tables, handlers, readsOldCri }: Containerd): Problem[] {
  const spelling = spellingOf(traits);
  // An old CRI table that is not migrated is reported whole.
  const read = [...tables].filter(([id]) => readsOldCri || id !== PLUGINS.cri);
  const inPlugins = compare(
    table({ path: '' }, read),
    fields({}, Object.fromEntries(pluginSchemas(traits))),
    spelling,
  ).strays;
  const ofRunc = [...handlers.values()].filter((handler) => usesRunc(handler) && handler.type.value !== LINUX_V1);
  return [
    ...files.flatMap(({ root }) => ignoredKeys('containerd', compare(root, SERVER, spelling).strays)),
    ...ignoredKeys('containerd', inPlugins, ['plugins']),
    ...ofRunc.flatMap(({ options, keys }) =>
      ignoredKeys('containerd', options ? compare(options, RUNC_OPTIONS, spelling).strays : [], [...keys, 'options']),
    ),
  ];
}

function oldSandboxImage({ traits, field, runtime, images }: Containerd): Problem[] {
  const stray = traits.secondGeneration
    ? (field(runtime, 'sandbox_image') ?? field(images, 'sandbox_image'))
    : undefined;
  if (!stray) return [];
  return [
    {
      cause: 'runtime-setting-ignored',
      summary: `containerd ignores sandbox_image in ${stray.source.path}`,
      message: 'containerd 2 knows no sandbox_image in that table, and will pull its own default pause image.',
      evidence: [stray.source],
      fix: `Replace ${place(stray.source)} with sandbox = "${stray.value}" under [${dotted(['plugins', PLUGINS.images, 'pinned_images'])}].`,
    },
  ];
}

function oddHandlers(containerd: Containerd): Problem[] {
  const { handlers, defaultHandler } = containerd;
  if (!defaultHandler || !usesRunc(defaultHandler) || !defaultsToSystemd(containerd)) return [];
  return [...handlers.values()]
    .filter((handler) => handler.table && usesRunc(handler) && !systemdCgroup(containerd, handler).value)
    .slice(0, MOST_REPORTED)
    .map((handler) => ({
      cause: 'spare-runtime-driver-differs',
      summary: `the spare runtime ${handler.name} uses cgroupfs, and the default one systemd`,
      message: `Pods of the runtime class ${handler.name} will get another cgroup driver than the rest, as its options lack SystemdCgroup = true.`,
      evidence: [handler.table?.source],
      fix: configFix(
        containerd,
        [setDriver(true, handler.name)],
        (after) => systemdCgroup(after, after.handlers.get(handler.name) ?? handler).value,
      ),
    }));
}
