import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { Run } from '../engine/run.ts';
import { type Examiner, examineNode } from '../gate/attempts.ts';
import { gateReport, type Occasion } from '../gate/outcome.ts';
import { failOpen, publish } from '../gate/publish.ts';
import { GateState } from '../gate/state.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import { EXIT } from '../model/report.ts';
import { printable } from '../model/text.ts';
import { jsonReport } from '../report/json.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, inspect, prepareRun } from './inspection.ts';
import { openLog } from './log.ts';
import { addSettingsOptions } from './settings.ts';

/** The units allow 20 s. Ending sooner keeps the findings of the checks that did finish. */
const DEADLINE_MS = 17_000;

/** What can be judged before OKD has pulled its release image. */
const EARLY_CHECKS = ['api-dns', 'clock', 'proxy', 'pull-secret', 'ignition-certificates', 'boot-image'];

interface GateOptions extends InspectionOptions {
  early?: boolean;
  recheck?: boolean;
  runDir?: string;
}

export function configure(command: Command): void {
  command
    .option('--early', 'advise on what must work before OKD pulls its release image; never holds')
    .addOption(new Option('--recheck', 'refresh the report and the login message; never holds').conflicts('early'))
    .option('--root <dir>', 'judge this tree; needs --run-dir')
    .option('--run-dir <dir>', 'write the hold, the report and the login message below this folder (default: /run)');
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
    throw new UsageError("--root needs --run-dir, or a verdict on the tree would hold this machine's kubelet");
  if (options.runDir === undefined && process.getuid?.() !== 0)
    throw new UsageError('the gate writes below /run, which needs root; to try it, add --run-dir');
  const occasion = (['early', 'recheck'] as const).find((name) => options[name]) ?? 'start';
  const state = new GateState(options.runDir ?? '/run');
  const outlets = { state, log: await openLog(options.logLevel ?? 'notice'), toJson: jsonReport };
  try {
    if (occasion === 'start') state.put('hold', undefined);
    const prepared = await prepareRun(options, withDeadline(signal));
    const last = state.recall();
    const examination = await examineNode(examinerFor(prepared, occasion, state), last);
    if (signal.aborted) throw new Error('the gate was stopped');
    publish(examination, last, outlets);
    return EXIT.ok;
  } catch (error) {
    failOpen(printable(redact(messageOf(error))), occasion, outlets);
    return EXIT.trouble;
  }
}

/** Not AbortSignal.timeout, whose signal Node may collect before it fires. */
function withDeadline(signal: AbortSignal): AbortSignal {
  const deadline = new AbortController();
  setTimeout(() => deadline.abort(), DEADLINE_MS).unref();
  return AbortSignal.any([signal, deadline.signal]);
}

function examinerFor(prepared: Run, occasion: Occasion, state: GateState): Examiner {
  const { settings, signal } = prepared;
  return {
    signal,
    now: () => uptime() * 1000,
    sleep: (ms) => sleep(ms, undefined, { signal }).catch(() => undefined),
    async examine(only) {
      const ids = occasion === 'early' ? EARLY_CHECKS : only;
      const checks = prepared.checks.filter(({ id }) => ids?.includes(id) ?? true);
      return gateReport(await inspect({ ...prepared, checks }), settings.mode, occasion, state.held);
    },
  };
}
