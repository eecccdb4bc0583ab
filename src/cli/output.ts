import { realpathSync, statSync, writeFileSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { writeAtomically } from '../atomic-write.ts';
import { codeOf, messageOf, UsageError } from '../model/errors.ts';
import { exitStatus, type Report } from '../model/report.ts';
import { FORMATS, type Format } from '../report/formats.ts';
import type { Presentation } from '../report/text.ts';

export interface OutputOptions {
  format: Format;
  output?: string;
  strict?: boolean;
  quiet?: boolean;
  all?: boolean;
}

export function addOutputOptions(command: Command): Command {
  return command
    .addOption(new Option('--format <format>', 'the form of the report').choices(Object.keys(FORMATS)).default('text'))
    .option('--output <file>', 'write the report there, atomically')
    .option('--strict', 'warnings and unknowns also give exit status 1')
    .option('--quiet', 'in text, print only the problems and the verdict')
    .addOption(new Option('--all', 'on a terminal, list the checks that pass even beside problems').conflicts('quiet'));
}

export function presentationFor(output: string | undefined): Presentation {
  if (output !== undefined || !process.stdout.isTTY) return { colour: false };
  const colour = !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return { colour, width: Math.max(Math.min(process.stdout.columns || 100, 120), 40) };
}

/** Writes the report, and returns the exit status that goes with it. */
export async function deliverReport(
  report: Report,
  { format, output, strict, quiet, all }: OutputOptions,
): Promise<number> {
  const presentation = presentationFor(output);
  const onTerminal = presentation.width !== undefined;
  const passes = quiet ? 'none' : onTerminal && !all ? 'folded' : 'all';
  await deliver((await FORMATS[format]())(report, { ...presentation, passes }, strict), output);
  return exitStatus(report, strict);
}

/** Writes to a file, or else to standard output. A reader that has seen enough, as `head` does, is no error. */
export async function deliver(content: string | Uint8Array, output?: string, mode?: number): Promise<void> {
  try {
    if (output !== undefined && output !== '-') return writeFile(output, content, mode);
    await new Promise<void>((resolve, reject) =>
      process.stdout.write(content, (error) => (error ? reject(error) : resolve())),
    );
  } catch (error) {
    if (codeOf(error) === 'EPIPE') return;
    throw new UsageError(`cannot write ${output ?? 'to standard output'}: ${messageOf(error).split(',')[0]}`);
  }
}

function writeFile(path: string, content: string | Uint8Array, mode?: number): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  // Renaming over /dev/null or /dev/stdout would replace the device.
  if (existing && !existing.isFile()) writeFileSync(path, content);
  else
    writeAtomically(
      existing ? realpathSync(path) : path,
      content,
      mode ?? (existing ? existing.mode & 0o777 : undefined),
    );
}
