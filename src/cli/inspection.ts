import { builtInChecks } from '../../checks/index.ts';
import { unknownName } from '../config/values.ts';
import type { Run } from '../engine/run.ts';
import { type Patience, runUntilSettled } from '../engine/wait.ts';
import { decideGate } from '../gate/decide.ts';
import { liveHost, treeHost } from '../host/open.ts';
import { UsageError } from '../model/errors.ts';
import type { Report } from '../model/report.ts';
import { openLog } from './log.ts';
import { loadConfig, type SettingsOptions } from './settings.ts';

export interface InspectionOptions extends SettingsOptions {
  root?: string;
  snapshot?: string;
}

/** Wires the config, the checks, the plugins and the host together. Throws UsageError for a bad config or flag. */
export async function prepareRun(options: InspectionOptions, signal: AbortSignal): Promise<Run> {
  const [{ settings, verifyIds }, log] = await Promise.all([loadConfig(options), openLog(options.logLevel)]);
  const checks = builtInChecks;
  const ids = checks.map(({ id }) => id);
  verifyIds(ids);
  for (const id of [...settings.only, ...settings.skip])
    if (!ids.includes(id)) throw new UsageError(unknownName('check', id, ids));
  const { root } = options;
  return {
    checks,
    settings,
    signal,
    log,
    openHost: (ended) => (root === undefined ? liveHost(ended) : treeHost(root, ended)),
  };
}

/** Runs the checks, and adds what the gate would make of the result. */
export async function inspect(run: Run, patience: Patience = { waitMs: 0 }): Promise<Report> {
  const report = await runUntilSettled(run, patience);
  if (run.settings.installConfig !== undefined) return report;
  return { ...report, gate: decideGate(report, run.settings.pluginsMayHold) };
}
