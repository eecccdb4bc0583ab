import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { findingLine } from '../gate/messages.ts';
import { failuresOf, gateReport } from '../gate/outcome.ts';
import { messageOf } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import { EXIT } from '../model/report.ts';
import { MODES, type Mode } from '../model/settings.ts';
import { printable } from '../model/text.ts';
import { type Change, install } from '../provision/install.ts';
import { RECORD_FILE } from '../provision/install-record.ts';
import type { Target } from '../provision/install-target.ts';
import { CONFIG_FILE } from '../provision/layout.ts';
import { loadBuild, ownBinary } from './builds.ts';
import { addExamples } from './command.ts';
import { readInput } from './input.ts';
import { inspect, prepareRun } from './inspection.ts';
import { changeLines, changing, openTarget, runTool, systemdRuns } from './installing.ts';
import { deliver } from './output.ts';

const OFF_SWITCH = '/etc/kubelet-preflight/off';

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
  const binary = binaryToInstall(options.binary);
  const { changes, masked, packaged } = changing(() => install(target, binary, options.mode));
  await say([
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

function say(lines: readonly string[]): Promise<void> {
  return deliver(lines.map((line) => `${line}\n`).join(''));
}

function binaryToInstall(file = ownBinary()): Buffer {
  // This refuses a gzip, a saved error page, a download that was cut short, and the script that needs Node.
  const { size } = loadBuild(file);
  return readInput(file ?? '', size);
}

/** systemd cannot run a binary, or read a unit, with the wrong SELinux label. */
async function relabel(target: Target, changes: readonly Change[], signal: AbortSignal): Promise<string[]> {
  const written = changes.filter(({ action }) => action !== 'removed').map(({ path }) => path);
  const paths = [...target.madeFolders, ...written, RECORD_FILE].map((path) => target.local(path));
  const config = target.read('/etc/selinux/config')?.toString() ?? '';
  const policy = /^SELINUXTYPE=["']?([\w-]+)/m.exec(config)?.[1];
  const contexts = `/etc/selinux/${policy}/contexts/files/file_contexts`;
  try {
    if (target.root === '') {
      if (existsSync('/sys/fs/selinux/enforce')) await runTool('restorecon', paths, signal);
    } else if (!/^SELINUX=["']?disabled/m.test(config) && target.entry(contexts)) {
      await runTool('setfiles', ['-r', target.root, target.local(contexts, true), ...paths], signal);
    }
    return [];
  } catch (error) {
    return [
      `SELinux labels were not restored: ${printable(messageOf(error))}`,
      `On the host, run: restorecon ${written.join(' ')}`,
    ];
  }
}

/** What the gate will do at the kubelet's next start. */
async function forecast(target: Target, { root, mode: asked }: InstallOptions, signal: AbortSignal): Promise<string[]> {
  try {
    const prepared = await prepareRun({ root, config: target.local(CONFIG_FILE, true) }, signal);
    const { mode } = prepared.settings;
    const report = gateReport(await inspect(prepared), mode, 'start', false);
    const { held, wouldHold } = report.gate;
    const lines = failuresOf(report).map(findingLine);
    if (asked && asked !== mode)
      lines.push(`--mode was not applied: ${CONFIG_FILE} is your own. Set "mode: ${asked}" in it.`);
    if (target.entry(OFF_SWITCH)) lines.push(`The gate is off for as long as ${OFF_SWITCH} exists.`);
    if (held) return [...lines, "The mode is enforce: this node would be held at the kubelet's next start."];
    if (wouldHold)
      return [...lines, 'The mode is report, so nothing is held. In enforce mode this node would be held.'];
    return [
      ...lines,
      `The mode is ${mode}. This node would not be held${mode === 'report' ? ' in enforce mode' : ''}.`,
    ];
  } catch (error) {
    return [`The gate cannot judge this node, and will let the kubelet start: ${printable(redact(messageOf(error)))}`];
  }
}
