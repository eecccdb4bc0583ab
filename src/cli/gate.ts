import { type Command, Option } from 'commander';
import { GateState } from '../gate/state.ts';
import { watch } from '../gate/watch.ts';
import { UsageError } from '../model/errors.ts';
import { EXIT } from '../model/report.ts';
import { addExamples } from './command.ts';
import { liveSystemd, liveWatcher } from './gate-systemd.ts';
import type { InspectionOptions } from './inspection.ts';
import { addSettingsOptions } from './settings.ts';

interface GateOptions extends InspectionOptions {
  early?: boolean;
  recheck?: boolean;
  watch?: boolean;
  runDir?: string;
}

export function configure(command: Command): void {
  command
    .option('--early', 'advise on what must work before OKD pulls its release image; never holds')
    .addOption(new Option('--recheck', 'refresh the report and the login message; never holds').conflicts('early'))
    .addOption(
      new Option(
        '--watch',
        "follow the kubelet's start: restart it while it is held, and report if it stays up",
      ).conflicts(['early', 'recheck', 'root', 'runDir']),
    )
    .option('--root <dir>', 'judge this tree; needs --run-dir')
    .option(
      '--run-dir <dir>',
      'only try the gate out, and write the report and the login message below this directory',
    );
  addSettingsOptions(command);
  addExamples(command, [
    ['sudo systemctl start kubelet-preflight', 'The units run this command; you seldom need to.'],
    ['kubelet-preflight gate --root /mnt/node --run-dir /tmp/try', 'See what the gate would write for a disk.'],
  ]);
  command.addHelpText('after', '\nExit status: 0 it reached a verdict, hold or not; 2 it did not, and holds nothing.');
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<GateOptions>();
  if (options.root !== undefined && options.runDir === undefined)
    throw new UsageError("--root needs --run-dir, or a verdict on the tree would pass for this machine's");
  if (options.runDir === undefined && process.getuid?.() !== 0)
    throw new UsageError('the gate writes below /run, which needs root; to try it, add --run-dir');
  const state = new GateState(options.runDir ?? '/run');
  if (options.watch) return watch(liveWatcher(state, signal)).then(() => EXIT.ok);
  // The watcher runs beside every start, and has no use for the checks.
  const { runGate } = await import('./gate-run.ts');
  const occasion = (['early', 'recheck'] as const).find((name) => options[name]) ?? 'start';
  return runGate(options, occasion, { state, signal, systemd: options.runDir ? undefined : liveSystemd(signal) });
}
