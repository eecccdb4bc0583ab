import { place } from '../../../model/evidence.ts';
import { type Fault, ignoredKeys, MOST_REPORTED } from '../fault.ts';
import { dotted, table } from '../syntax/node.ts';
import { compare, fields } from '../syntax/schema.ts';
import type { Containerd } from './config.ts';
import { driverEdit, stateVersion } from './edits.ts';
import { spellingOf } from './files.ts';
import { pluginTables } from './plugins.ts';
import { LINUX_V1, type Reading, systemdCgroup, usesRunc } from './reading.ts';
import { pluginSchemas } from './refusals.ts';
import { longId, PLUGINS } from './releases.ts';
import { RUNC_OPTIONS, SERVER } from './schema.ts';
import { whyUnread } from './unread.ts';

/** What stands in the files and has no effect, though containerd starts. */
export function ignoredSettings(containerd: Containerd): Fault[] {
  return [unreadTables, strayKeys, oldSandboxImage, oddHandlers].flatMap((rule) =>
    rule(containerd).slice(0, MOST_REPORTED),
  );
}

function unreadTables(containerd: Containerd): Fault[] {
  const { files, traits } = containerd;
  // Where the line changes the driver or the opt path, their checks give the command. Run twice, it would break the file.
  const concernsNoOtherCheck = (after: Reading): boolean =>
    after.optPath.value === containerd.optPath.value && defaultsToSystemd(after) === defaultsToSystemd(containerd);
  // An id without its quotes, [plugins.io.containerd...], makes a table for a plugin named "io".
  const judged: string[] = [PLUGINS.cri, PLUGINS.runtime, PLUGINS.images, PLUGINS.opt, longId('io')];
  return files.slice(0, 50).flatMap((file) =>
    pluginTables(file, traits).flatMap(([name, node]): Fault[] => {
      const unread =
        judged.includes(longId(name)) && node.entries?.size ? whyUnread(containerd, file, name) : undefined;
      if (!unread) return [];
      return [
        {
          summary: `containerd ignores [${dotted(['plugins', name])}] in ${file.path}`,
          message: `containerd ignores that table and all below it, because ${unread.reason}.`,
          evidence: [node.source],
          fix: `${unread.fix} Then restart containerd.`,
          commands:
            unread.needsVersion && !traits.secondGeneration
              ? stateVersion(containerd, concernsNoOtherCheck)
              : undefined,
        },
      ];
    }),
  );
}

function defaultsToSystemd(reading: Reading): boolean {
  return reading.defaultHandler !== undefined && systemdCgroup(reading, reading.defaultHandler).value;
}

function strayKeys({ files, traits, tables, handlers, readsOldCri }: Containerd): Fault[] {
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

function oldSandboxImage({ traits, field, runtime, images }: Containerd): Fault[] {
  const stray = traits.secondGeneration
    ? (field(runtime, 'sandbox_image') ?? field(images, 'sandbox_image'))
    : undefined;
  if (!stray) return [];
  return [
    {
      summary: `containerd ignores sandbox_image in ${stray.source.path}`,
      message: 'containerd 2 knows no sandbox_image in that table, and will pull its own default pause image.',
      evidence: [stray.source],
      fix: `Replace ${place(stray.source)} with sandbox = "${stray.value}" under [${dotted(['plugins', PLUGINS.images, 'pinned_images'])}].`,
    },
  ];
}

function oddHandlers(containerd: Containerd): Fault[] {
  const { handlers, defaultHandler } = containerd;
  if (!defaultHandler || !usesRunc(defaultHandler) || !defaultsToSystemd(containerd)) return [];
  return [...handlers.values()]
    .filter((handler) => handler.table && usesRunc(handler) && !systemdCgroup(containerd, handler).value)
    .map((handler) => ({
      summary: `the spare runtime ${handler.name} uses cgroupfs, and the default one systemd`,
      message: `Pods of the runtime class ${handler.name} will get another cgroup driver than the rest, as its options lack SystemdCgroup = true.`,
      evidence: [handler.table?.source],
      fix: `Set ${driverEdit(containerd, handler, true).text}, then restart containerd.`,
    }));
}
