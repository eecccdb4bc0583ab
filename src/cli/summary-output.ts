import { type Command, Option } from 'commander';
import { type HostResult, summarise, summaryStatus } from '../fleet/summary.ts';
import { summaryText } from '../fleet/summary-text.ts';
import { jsonText } from '../report/json.ts';
import { typesetter } from '../report/text.ts';
import { deliver, type OutputOptions, presentationFor } from './output.ts';

export const SUMMARY_FORMATS: readonly string[] = ['text', 'json'];

export function addSummaryOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'the form of the summary').choices(SUMMARY_FORMATS).default('text'))
    .option('--output <file>', 'write the summary there, atomically')
    .option('--strict', 'warnings and unknowns also give exit status 1');
}

/** Writes the summary, and returns the exit status that goes with it. */
export async function deliverSummary(
  results: readonly HostResult[],
  { format, output, strict }: OutputOptions,
): Promise<number> {
  const summary = summarise(results);
  await deliver(
    format === 'json' ? jsonText(summary) : summaryText(summary, typesetter(presentationFor(output))),
    output,
  );
  return summaryStatus(summary, strict);
}
