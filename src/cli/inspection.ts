import { unknownName } from '../config/values.ts';
import type { Attempt } from '../engine/attempt.ts';
import type { Run } from '../engine/run.ts';
import type { Patience } from '../engine/wait.ts';
import { WENT_WRONG } from '../facts/check.ts';
import { decideGate, optedInBy } from '../gate/decide.ts';
import { liveHost, treeHost } from '../host/open.ts';
import type { Answers } from '../host/remembering.ts';
import { UsageError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import type { CheckResult, Report } from '../model/report.ts';
import type { Settings } from '../model/settings.ts';
import { readJsonText } from './input.ts';
import { openLog } from './log.ts';
import { loadConfig, type SettingsOptions } from './settings.ts';

export interface InspectionOptions extends SettingsOptions {
  root?: string;
  snapshot?: string;
}

export const ROOT_HELP = 'inspect a mounted disk, an image or an unpacked support bundle';

/** Wires the config, the checks, the plugins and the host together. Throws UsageError for a bad config or flag. */
export async function prepareRun(
  options: InspectionOptions,
  signal: AbortSignal,
  {
    answers,
    beforeLoading,
  }: { answers?: Answers; beforeLoading?(run: Pick<Run, 'openHost' | 'settings'>): unknown } = {},
): Promise<Run> {
  const { openHost, recorded, damage } = await target(options, answers);
  const { settings, verifyIds } = await loadConfig(options, recorded);
  await beforeLoading?.({ openHost, settings });
  const log = await openLog(options.logLevel);
  const checks = await (await import('./plugins.ts')).allChecks(settings, options, signal);
  const ids = checks.map(({ id }) => id);
  verifyIds(ids);
  for (const id of [...(options.only ?? []), ...(options.skip ?? [])]) {
    if (!ids.includes(id)) throw new UsageError(unknownName('check', id, ids));
  }
  return { checks, settings, signal, log, openHost, damage };
}

async function target(
  { root, snapshot }: InspectionOptions,
  answers?: Answers,
): Promise<Pick<Run, 'openHost' | 'damage'> & { recorded?: Settings }> {
  if (root !== undefined) return { openHost: (ended) => treeHost(root, ended, answers) };
  if (snapshot === undefined) return { openHost: (ended) => liveHost(ended, answers) };
  const { parseSnapshot, wasEdited } = await import('../host/snapshot/format.ts');
  const { snapshotHost, snapshotSettings } = await import('../host/snapshot/replay.ts');
  const stored = parseSnapshot(snapshot, readJsonText(snapshot, LIMITS.snapshotBytes));
  const damage = wasEdited(stored)
    ? new UsageError(`${snapshot} is damaged: an answer in it was changed, and no longer fits its question`)
    : undefined;
  return { openHost: () => snapshotHost(stored), recorded: snapshotSettings(stored), damage };
}

/** Runs the checks, and adds what the gate would make of the result. */
export async function inspect(run: Run, patience: Patience = { waitMs: 0 }, begun?: Attempt): Promise<Report> {
  const report = await (await import('../engine/wait.ts')).runUntilSettled(run, patience, begun);
  const tripped = ({ findings }: CheckResult): boolean =>
    findings.some(({ summary }) => summary.startsWith(WENT_WRONG));
  if (run.damage && report.checks.some(tripped)) throw run.damage;
  if (run.settings.installConfig !== undefined)
    return { ...report, host: { name: report.host.name, layout: 'okd', stage: 'planned' } };
  return { ...report, gate: decideGate(report, optedInBy(run.settings), run.settings.warnOnly) };
}
