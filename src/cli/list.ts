import { type Command, Option } from 'commander';
import { EXIT } from '../model/report.ts';
import { printable } from '../model/text.ts';
import { jsonText } from '../report/json.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, prepareRun } from './inspection.ts';
import { deliver } from './output.ts';
import { addPluginOptions } from './settings.ts';

export function configure(command: Command): void {
  addPluginOptions(command).addOption(
    new Option('--format <format>', 'the form of the list').choices(['text', 'json']).default('text'),
  );
  addExamples(command, [['kubelet-preflight list', 'Every check, plugins included.']]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<InspectionOptions & { format: string }>();
  const checks = (await prepareRun(options, signal)).checks.map(({ id, title, plugin }) => ({ id, title, plugin }));
  const width = Math.max(...checks.map(({ id }) => id.length));
  const lines = checks.map(
    ({ id, title, plugin }) => `${printable(`${id.padEnd(width)}  ${title}${plugin ? ' (plugin)' : ''}`)}\n`,
  );
  await deliver(options.format === 'json' ? jsonText(checks) : lines.join(''));
  return EXIT.ok;
}
