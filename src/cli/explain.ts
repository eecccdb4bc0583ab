import type { Command } from 'commander';
import { checkPages } from '../assets.ts';
import { unknownName } from '../config/values.ts';
import { UsageError } from '../model/errors.ts';
import { EXIT } from '../model/report.ts';
import { printable } from '../model/text.ts';
import { pageText } from '../report/page.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, prepareRun } from './inspection.ts';
import { deliver } from './output.ts';
import { addPluginOptions } from './settings.ts';

export function configure(command: Command): void {
  addPluginOptions(command).argument('<id>', 'a check, as `list` names it');
  addExamples(command, [
    ['kubelet-preflight explain cgroup-driver', 'What it judges, its fixes, and when to skip it.'],
  ]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const [id = ''] = command.args;
  const page = checkPages[`${id}.md`];
  await deliver(page === undefined ? await pluginPage(id, command.opts(), signal) : pageText(page));
  return EXIT.ok;
}

async function pluginPage(id: string, options: InspectionOptions, signal: AbortSignal): Promise<string> {
  const { checks } = await prepareRun(options, signal);
  const check = checks.find((one) => one.id === id);
  const ids = checks.map((one) => one.id);
  if (!check) throw new UsageError(unknownName('check', id, ids));
  return `${printable(id)}\n\nA plugin: ${printable(check.title)}.\n`;
}
