import { posix } from 'node:path';
import { type Fact, optional } from '../fact.ts';
import { runOf } from '../kubelet/running.ts';
import { launchOf } from '../launch/launch.ts';
import { drifts, filesReadAtStart } from '../node/drift.ts';
import { RUNTIMES } from '../runtime/index.ts';
import { runtimeOverview } from '../runtime/overview.ts';
import { runtime } from '../runtime/selection.ts';

/** Whether the running runtime started from the files that are on disk. Undefined where that cannot be told. */
export const runsOnSameFiles: Fact<boolean | undefined> = async (context) => {
  const { host, get } = context;
  const { kind, unit } = await get(runtime);
  const drift = (await get(drifts)).find(({ value }) => value?.unit === unit)?.value;
  const { since } = await get(runOf(unit));
  if (!drift || !since) return undefined;
  const { needsReload, newProgram, added, removed, changedFiles } = drift;
  if (needsReload || newProgram || added.length + removed.length + changedFiles.length > 0) return false;
  const paths = [
    // An edit in the runtime's first moment is no proven drift, and may yet have come after the file was read.
    ...(await filesReadAtStart(context, await get(launchOf(unit)))),
    // A file that was deleted or moved into place shows only in the time of its directory.
    ...((await get(optional(runtimeOverview)))?.configFiles ?? []).map((path) => posix.dirname(path)),
    ...RUNTIMES[kind].configDirectories,
    `/etc/systemd/system/${unit}.d`,
  ];
  const isTouched = (path: string): boolean => {
    const entry = host.stat(path);
    return entry.type !== 'missing' && entry.modified > since.time;
  };
  return paths.some(isTouched) ? undefined : true;
};
