import { posix } from 'node:path';
import { type Command, Option } from 'commander';
import type { Run } from '../engine/run.ts';
import { factContext, optional } from '../facts/fact.ts';
import { unitNamed } from '../facts/systemd/unit.ts';
import { forecastLines, type Hindrances, OFF_SWITCH } from '../gate/forecast.ts';
import { gateReport } from '../gate/outcome.ts';
import { messageOf } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import { deploymentLines, EXIT } from '../model/report.ts';
import { MODES, type Mode } from '../model/settings.ts';
import { printable } from '../model/text.ts';
import { type Change, install } from '../provision/install.ts';
import { RECORD_FILE } from '../provision/install-record.ts';
import type { Target } from '../provision/install-target.ts';
import { labellingCommands } from '../provision/labels.ts';
import { CONFIG_FILE, GATE_DROP_IN } from '../provision/layout.ts';
import { loadBuild, requireFit } from './builds.ts';
import { addExamples } from './command.ts';
import { inspect, prepareRun } from './inspection.ts';
import { changeLines, changing, openTarget, runTool, say, systemdRuns } from './installing.ts';

interface InstallOptions {
  mode?: Mode;
  root?: string;
  binary?: string;
}

export function configure(command: Command): void {
  command
    .addOption(new Option('--mode <mode>', 'whether a fault holds the kubelet; at first, report').choices(MODES))
    .option('--root <dir>', 'install into a mounted disk or an image')
    .option('--binary <file>', "install this build, such as another architecture's, in place of the running one");
  addExamples(command, [
    ['sudo ./kubelet-preflight install', 'Check this node before every start of the kubelet, and only report.'],
    ['sudo kubelet-preflight install --mode enforce', 'From now on, hold the kubelet while the node is broken.'],
  ]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<InstallOptions>();
  const target = openTarget(options.root);
  const build = loadBuild(options.binary);
  requireFit(build, target.tree.root);
  const { changes, masked, packaged } = changing(() => install(target, build.bytes, options.mode));
  await say([
    ...deploymentLines(target.tree.deployment),
    ...(packaged ? ['A package owns the binary and the units, so they were left alone.'] : []),
    ...masked.map((path) => `${path} is masked, and stays so.`),
    ...changeLines(changes, 'already installed'),
  ]);
  if (changes.length > 0) await say(await relabel(target, changes, signal));
  if (changes.some(({ path }) => path !== CONFIG_FILE) && systemdRuns(target))
    await runTool('systemctl', ['daemon-reload'], signal);
  await say(await forecast(target, options, signal));
  return EXIT.ok;
}

async function relabel(target: Target, changes: readonly Change[], signal: AbortSignal): Promise<string[]> {
  const written = changes.filter(({ action }) => action !== 'removed').map(({ path }) => path);
  const commands = labellingCommands(target, [...target.madeFolders, ...written, RECORD_FILE]);
  try {
    for (const [program, ...args] of commands) await runTool(program, args, signal);
    return [];
  } catch (error) {
    return [
      `SELinux labels were not restored: ${printable(messageOf(error))}`,
      `On the host, run: restorecon ${written.join(' ')}`,
    ];
  }
}

async function forecast(target: Target, { root, mode: asked }: InstallOptions, signal: AbortSignal): Promise<string[]> {
  try {
    const prepared = await prepareRun({ root, config: target.local(CONFIG_FILE, true) }, signal);
    const { mode } = prepared.settings;
    const report = gateReport(await inspect(prepared), prepared.settings, 'start');
    const lines = forecastLines(report, await hindrances(target, prepared));
    if (!asked || asked === mode) return lines;
    return [`--mode was not applied: ${CONFIG_FILE} is your own. Set "mode: ${asked}" in it.`, ...lines];
  } catch (error) {
    return [`The gate cannot judge this node, and will let the kubelet start: ${printable(redact(messageOf(error)))}`];
  }
}

async function hindrances(target: Target, { openHost, settings, signal }: Run): Promise<Hindrances> {
  const unit = await factContext(openHost(signal), settings).get(optional(unitNamed('kubelet.service')));
  const reset = unit?.files
    .filter(({ path }) => path !== unit.path && posix.basename(path) > GATE_DROP_IN)
    .flatMap((file) => file.settings)
    .findLast(({ section, key, value }) => section === 'Service' && key === 'ExecStartPre' && value === '');
  return { off: target.entry(OFF_SWITCH) !== undefined, noKubelet: unit?.state === 'missing', reset: reset?.source };
}
