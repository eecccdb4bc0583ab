import type { Command } from 'commander';
import { agentVersion } from '../agent-version.ts';
import { survey } from '../engine/survey.ts';
import { factContext } from '../facts/fact.ts';
import { versionChanges } from '../faults/upgrade/changes.ts';
import { chosenDeployment } from '../host/ostree.ts';
import type { Answers } from '../host/remembering.ts';
import { recordSnapshot } from '../host/snapshot/record.ts';
import { UsageError } from '../model/errors.ts';
import { silentLog } from '../model/log.ts';
import { deploymentLines, EXIT } from '../model/report.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, prepareRun, ROOT_HELP } from './inspection.ts';
import { deliver } from './output.ts';
import { addSettingsOptions } from './settings.ts';

export function configure(command: Command): void {
  command
    .option('--output <file>', 'write the snapshot there, atomically (default: standard output)')
    .option('--root <dir>', ROOT_HELP);
  addSettingsOptions(command);
  addExamples(command, [
    ['sudo kubelet-preflight snapshot --output node1.snapshot.json', 'Record this node.'],
    ['kubelet-preflight check --snapshot node1.snapshot.json', 'Check it on any other machine.'],
  ]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<InspectionOptions & { output?: string }>();
  const answers: Answers = new Map();
  const prepared = await prepareRun(options, signal, { answers });
  const host = prepared.openHost(signal);
  // A plugin may read any file whole, and only built-in checks are known to keep secrets out.
  const builtIn = { ...prepared, checks: prepared.checks.filter(({ plugin }) => !plugin) };
  const refuseIfInterrupted = (): void => {
    if (signal.aborted) throw new UsageError('interrupted; no snapshot was written');
  };
  for await (const _ of survey(builtIn)) refuseIfInterrupted();
  const changes = await factContext(host, { ...prepared.settings, previewsUpgrade: true }).get(versionChanges);
  const installed = Object.fromEntries(changes.map(({ program, from }) => [program, from]));
  const { text, changed } = await recordSnapshot(
    host,
    answers,
    { ...prepared.settings, installed },
    agentVersion,
    (replayed, only) => {
      refuseIfInterrupted();
      return survey({ ...builtIn, openHost: () => replayed, log: silentLog }, only);
    },
  );
  refuseIfInterrupted();
  await deliver(text, options.output);
  for (const line of deploymentLines(host.digest(chosenDeployment, undefined) ?? undefined))
    process.stderr.write(`${line}\n`);
  if (changed.length > 0)
    process.stderr.write(`With its secrets hidden, the snapshot gives another status for: ${changed.join(', ')}\n`);
  return EXIT.ok;
}
