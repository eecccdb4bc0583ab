import { posix } from 'node:path';
import { type Host, isModifiedAfter } from '../../host/host.ts';
import { type Journal, unitJournal } from '../../host/probes/unit-journal.ts';
import { factFamily, ifKnown, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { hasCrashed, type Run, runOf } from '../kubelet/running.ts';
import { launchOf } from '../launch/launch.ts';
import { RUNTIMES } from '../runtime/index.ts';
import { runtime } from '../runtime/selection.ts';
import { unitNamed } from '../systemd/unit.ts';
import { filesReadAtStart } from './drift.ts';

/** The run of a daemon that is under way, or else the one that ended last. */
export interface LastRun {
  unit: string;
  run: Run;
  journal: Journal;
  /** A file that it reads, or that its error names, and that has changed since it last spoke. */
  changed?: string;
}

const CREDENTIAL_DIRECTORIES = ['/etc/kubernetes', '/etc/kubernetes/pki', '/var/lib/kubelet/pki'];
const MOST_NAMED_PATHS = 5;

/** systemd has given it up, or is about to start it again after a failure. */
export function hasFailed(run: Run): boolean {
  const isDown = run.active === 'failed' || run.sub.startsWith('auto-restart');
  return hasCrashed(run) || (isDown && run.result !== 'success');
}

export const lastRunOf = factFamily(async (context, unit): Promise<LastRun> => {
  const { host, get } = context;
  const run = await get(runOf(unit));
  const hasRun = run.since !== undefined || hasCrashed(run);
  const sinceMs = hasRun ? Math.floor(run.startedAfterBoot / 1000) : undefined;
  const journal = await host.probe(unitJournal, { units: [unit], sinceMs, oneRun: true });

  const launch = await get(optional(launchOf(unit)));
  const read = launch ? await get(optional(() => filesReadAtStart(context, launch))) : undefined;
  const files = read ?? (await get(unitNamed(unit))).files.map(({ path }) => path);
  const ofRuntime = await get(optional(runtime));
  const directories =
    unit === (await get(kubeletUnit))
      ? CREDENTIAL_DIRECTORIES
      : ofRuntime
        ? RUNTIMES[ofRuntime.kind].configDirectories
        : [];
  // A file that was removed, or moved into place, shows only in the time of its directory.
  const paths = [
    ...files,
    ...(launch?.program.path ? [launch.program.path] : []),
    ...pathsIn(journal.fatal ?? journal.error ?? ''),
    ...files.map((path) => posix.dirname(path)),
    ...directories,
  ];
  return { unit, run, journal, changed: changedSince(host, paths, run.since?.time ?? journal.at) };
});

/** The files that an error names, each with its directory. The times of the kernel's own files mean nothing. */
export function pathsIn(error: string): string[] {
  const named = error.match(/(?<![\w/:.])(?:\/[\w.@-]*\w){2,}/g) ?? [];
  return named
    .filter((path) => !/^\/(?:proc|sys|dev)\//.test(path))
    .slice(0, MOST_NAMED_PATHS)
    .flatMap((path) => [path, posix.dirname(path)]);
}

export function changedSince(host: Host, paths: readonly string[], time: number | undefined): string | undefined {
  if (time === undefined) return undefined;
  return paths.find((path) =>
    ifKnown(() => [host.stat(path)]).some((entry) => entry.type !== 'missing' && isModifiedAfter(host, entry, time)),
  );
}
