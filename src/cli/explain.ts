import type { Command } from 'commander';
import { checkPages } from '../assets.ts';
import { unknownName } from '../config/values.ts';
import { CAUSES, type CauseId } from '../model/causes/index.ts';
import { UsageError } from '../model/errors.ts';
import { EXIT } from '../model/report.ts';
import { printable } from '../model/text.ts';
import { pageText } from '../report/page.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, prepareRun } from './inspection.ts';
import { deliver } from './output.ts';
import { addPluginOptions } from './settings.ts';

export function configure(command: Command): void {
  addPluginOptions(command).argument('<id>', 'a check, as `list` names it, or a cause, as a report names it');
  addExamples(command, [
    ['kubelet-preflight explain cgroup-driver', 'What it judges, its fixes, and when to skip it.'],
    ['kubelet-preflight explain swap-on', 'A cause: its general fix, and the check that looks for it.'],
  ]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const [id = ''] = command.args;
  const page = checkPage(id) ?? causePage(id);
  await deliver(page === undefined ? await pluginPage(id, command.opts(), signal) : pageText(page));
  return EXIT.ok;
}

function checkPage(id: string): string | undefined {
  const page = checkPages[`${id}.md`];
  const causes = Object.entries(CAUSES).flatMap(([name, { check, summary }]) =>
    check === id ? [`- \`${name}\`: ${summary}\n`] : [],
  );
  return page && causes.length > 0 ? `${page}\n## Causes\n\n${causes.join('')}` : page;
}

function causePage(id: string): string | undefined {
  if (!Object.hasOwn(CAUSES, id)) return undefined;
  const { check, summary, fix } = CAUSES[id as CauseId];
  const more = checkPages[`${check}.md`] ? `\n## Check\n\nFor more, run \`kubelet-preflight explain ${check}\`.\n` : '';
  return `# ${id}\n\nThe cause: ${summary}.\n\n## Fix\n\n${fix}\n${more}`;
}

async function pluginPage(id: string, options: InspectionOptions, signal: AbortSignal): Promise<string> {
  const { checks } = await prepareRun(options, signal);
  const check = checks.find((one) => one.id === id);
  const ids = checks.map((one) => one.id);
  if (!check) throw new UsageError(unknownName('check', id, [...ids, ...Object.keys(CAUSES)]));
  return `${printable(id)}\n\nA plugin: ${printable(check.title)}.\n`;
}
