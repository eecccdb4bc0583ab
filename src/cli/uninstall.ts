import { rmSync } from 'node:fs';
import type { Command } from 'commander';
import { GateState } from '../gate/state.ts';
import { deploymentLines, EXIT } from '../model/report.ts';
import { GATE_UNIT, installation, RETRY_UNIT, UNIT_FOLDER } from '../provision/layout.ts';
import { uninstall } from '../provision/uninstall.ts';
import { addExamples } from './command.ts';
import { changeLines, changing, openTarget, runTool, say, systemdRuns } from './installing.ts';

export function configure(command: Command): void {
  command.option('--root <dir>', 'uninstall from a mounted disk or an image');
  addExamples(command, [
    ['sudo kubelet-preflight uninstall', 'Remove what `install` added. The kubelet keeps running.'],
  ]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const target = openTarget(command.opts<{ root?: string }>().root);
  const { changes, kept } = changing(() => uninstall(target));
  await say([
    ...deploymentLines(target.tree.deployment),
    ...kept.map((path) => `kept ${path}, which install did not add, or which you have changed`),
    ...changeLines(changes, 'install has added nothing here'),
  ]);
  if (changes.some(({ path }) => path === `${UNIT_FOLDER}/${GATE_UNIT}`) && systemdRuns(target)) await retire(signal);
  return EXIT.ok;
}

/** Makes the running systemd forget the gate, and lets go of a kubelet that it holds. */
async function retire(signal: AbortSignal): Promise<void> {
  const systemctl = (...args: string[]): Promise<string> => runTool('systemctl', args, signal);
  // These fail for a unit that is not loaded, which is as good.
  const quietly = (...args: string[]): Promise<unknown> => systemctl(...args).catch(() => undefined);
  const state = new GateState('/run');
  // Stopping the kubelet stops its retries too, and then it is to stay stopped.
  const waiting = state.held && (await quietly('is-active', RETRY_UNIT)) === 'active';
  const units = installation().units.map(({ name }) => name);
  await quietly('stop', ...units);
  await quietly('reset-failed', ...units);
  await systemctl('daemon-reload');
  rmSync('/run/kubelet-preflight', { recursive: true, force: true });
  state.putLoginMessage(undefined);
  if (!waiting) return;
  await quietly('reset-failed', 'kubelet.service');
  await systemctl('--no-block', 'start', 'kubelet.service');
}
