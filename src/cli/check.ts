import { type Command, Option } from 'commander';
import { type Attempt, beginAttempt } from '../engine/attempt.ts';
import type { Patience } from '../engine/wait.ts';
import { printable } from '../model/text.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, inspect, prepareRun, ROOT_HELP } from './inspection.ts';
import { addOutputOptions, deliverReport, type OutputOptions } from './output.ts';
import { addSettingsOptions, CHECKS_DIR_HELP, durationArgument, idList } from './settings.ts';

const REMINDER_MS = 10_000;

export function configure(command: Command): void {
  command
    .option('--root <dir>', ROOT_HELP)
    .addOption(new Option('--snapshot <file>', 'inspect what `snapshot` recorded').conflicts('root'))
    .addOption(
      new Option('--install-config <file>', 'check, from outside, what an OKD cluster will need').conflicts([
        'root',
        'snapshot',
      ]),
    )
    .addOption(
      new Option('--trial', 'also run one pod through the runtime, and remove it').conflicts([
        'root',
        'snapshot',
        'installConfig',
      ]),
    )
    .addOption(
      new Option(
        '--join <command>',
        'say whether this kubeadm join would work, without running it; - reads standard input',
      ).conflicts(['installConfig', 'apiServer']),
    )
    .option('--only <ids>', 'run only these checks, separated by commas', idList)
    .option('--skip <ids>', 'skip these checks', idList)
    .option('--wait <duration>', 'retry what may still come right, up to this long', durationArgument)
    .option('--checks-dir <dir>', CHECKS_DIR_HELP);
  addSettingsOptions(addOutputOptions(command));
  addExamples(command, [
    ['sudo kubelet-preflight', 'Will this node start?'],
    ['sudo kubelet-preflight --trial', 'And does its runtime really start a pod?'],
    ['sudo kubelet-preflight --join - < join-command.txt', 'Would this kubeadm join work here?'],
    ['sudo kubelet-preflight --assume kubelet=1.35.0 --assume containerd=2.1.0', 'What would this upgrade break?'],
    ['kubelet-preflight --root /mnt/node --assume kubelet=1.29.4 --format json', 'Check a disk that does not boot.'],
    ['kubelet-preflight --install-config install-config.yaml', 'Is the network ready for this OKD cluster?'],
    [
      'kubelet-preflight --only api-dns --api-server https://api.example.com:6443 --wait 2m',
      'Wait for a name to resolve.',
    ],
  ]);
  command.addHelpText('after', '\nExit status: 0 nothing failed, 1 a check failed, 2 the agent could not do its job.');
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<InspectionOptions & OutputOptions & { wait?: number }>();
  const waitMs = options.snapshot === undefined ? (options.wait ?? 0) : 0;
  let begun: Attempt | undefined;
  const prepared = await prepareRun({ ...options, previewsUpgrade: true }, signal, {
    // The host's programs then answer while the checks load.
    async beforeLoading({ openHost, settings }) {
      if (waitMs === 0) begun = await beginAttempt(openHost, settings);
    },
  });
  const { installConfig } = prepared.settings;
  if (installConfig !== undefined) (await import('./install-config.ts')).requirePlan(installConfig);
  const report = await inspect(prepared, { waitMs, onWait: progress() }, begun);
  prepared.log.info({ verdict: report.verdict, host: report.host.name }, 'checked');
  return deliverReport(report, options);
}

/** One line when what we wait for changes, and a reminder now and then. */
function progress(): Patience['onWait'] {
  let last = { text: '', leftMs: Number.POSITIVE_INFINITY };
  return (pending, leftMs) => {
    const text = pending.map(({ id, summary }) => `${id}: ${summary}`).join('; ');
    if (text === last.text && last.leftMs - leftMs < REMINDER_MS) return;
    last = { text, leftMs };
    process.stderr.write(`waiting (${Math.ceil(leftMs / 1000)} s left) for ${printable(text)}\n`);
  };
}
