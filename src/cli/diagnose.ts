import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { LogInput } from '../diagnose/input.ts';
import { reportOf } from '../diagnose/report.ts';
import { SYSTEM_PATH } from '../host/system-path.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { addExamples } from './command.ts';
import { addOutputOptions, deliverReport, type OutputOptions } from './output.ts';

export function configure(command: Command): void {
  command.argument(
    '[input...]',
    "logs of one host, a directory, a gather bundle, or - for standard input (default: this boot's journal)",
  );
  addExamples(addOutputOptions(command), [
    ['sudo kubelet-preflight diagnose', 'Why did this node not start?'],
    ['kubelet-preflight diagnose log-bundle-20260105093000.tar.gz', 'Why did the OKD bootstrap time out?'],
    ['ssh node1 sudo journalctl -b | kubelet-preflight diagnose -', "Read another node's journal."],
  ]);
  command.addHelpText('after', '\nExit status: 0 no failure was found, 1 one was, 2 the input could not be read.');
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const sources = [...new Set(command.args)];
  const input = new LogInput();
  if (sources.length === 0) await readJournal(input, signal);
  for (const source of sources) await (source === '-' ? readStandardInput(input) : input.readPath(source));
  const name = sources.map((source) => (source === '-' ? 'standard input' : source)).join(', ') || hostname();
  return deliverReport(reportOf(input, name, new Date()), command.opts<OutputOptions>());
}

async function readStandardInput(input: LogInput): Promise<void> {
  await input.readStream('stdin', process.stdin).catch((error) => {
    throw new UsageError(`cannot read standard input: ${messageOf(error)}`);
  });
}

async function readJournal(input: LogInput, signal: AbortSignal): Promise<void> {
  // A pipe cannot stand for `-`, since ssh gives every command one.
  if (!fstatSync(0).isCharacterDevice())
    process.stderr.write("note: reading this node's journal. To read standard input, add -\n");
  const journal = spawn('journalctl', ['--boot', '--no-pager', '--all', '--output=short'], {
    env: { PATH: SYSTEM_PATH.join(':'), LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    signal,
  });
  const [[status], complaint] = await Promise.all([
    once(journal, 'close'),
    text(journal.stderr),
    input.readStream('journal', journal.stdout),
  ]).catch((error) => {
    throw new UsageError(`cannot run journalctl (${messageOf(error)}); name a log file, or - for standard input`);
  });
  // Without the right to read the system's journal, journalctl shows the user's own and still succeeds.
  if (/not seeing messages|insufficient permissions/.test(complaint))
    throw new UsageError('reading the journal needs root');
  if (status !== 0) throw new UsageError(`journalctl failed: ${complaint.trim()}`);
}
