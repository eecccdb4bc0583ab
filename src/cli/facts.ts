import { type Command, Option } from 'commander';
import { factContext } from '../facts/fact.ts';
import { nodeOverview } from '../facts/node/overview.ts';
import { redactAll } from '../model/redact.ts';
import { EXIT } from '../model/report.ts';
import { jsonText } from '../report/json.ts';
import { overviewText } from '../report/overview.ts';
import { addExamples } from './command.ts';
import { type InspectionOptions, prepareRun, ROOT_HELP } from './inspection.ts';
import { deliver } from './output.ts';
import { addSettingsOptions } from './settings.ts';

export function configure(command: Command): void {
  command
    .option('--root <dir>', ROOT_HELP)
    .addOption(new Option('--snapshot <file>', 'inspect what `snapshot` recorded').conflicts('root'))
    .addOption(new Option('--format <format>', 'the form of the output').choices(['text', 'json']).default('text'));
  addSettingsOptions(command);
  addExamples(command, [['sudo kubelet-preflight facts', 'Which file gives the kubelet each flag and setting?']]);
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const options = command.opts<InspectionOptions & { format: string }>();
  const { openHost, settings } = await prepareRun(options, signal);
  const overview = redactAll(await factContext(openHost(signal), settings).get(nodeOverview));
  await deliver(options.format === 'json' ? jsonText(overview) : overviewText(overview));
  return EXIT.ok;
}
