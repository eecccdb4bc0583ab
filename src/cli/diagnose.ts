import { spawn } from 'node:child_process';
import { once } from 'node:events';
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
    '[input]',
    "a log, a folder, a gather bundle, or - for standard input (default: this boot's journal)",
  );
  addExamples(addOutputOptions(command), [
    ['sudo kubelet-preflight diagnose', 'Why did this node not start?'],
    ['kubelet-preflight diagnose log-bundle-20260105093000.tar.gz', 'Why did the OKD bootstrap time out?'],
    ['ssh node1 sudo journalctl -b | kubelet-preflight diagnose -', "Read another node's journal."],
  ]);
  command.addHelpText('after', '\nExit status: 0 no failure was found, 1 one was, 2 the input could not be read.');
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const [source] = command.args;
  const input = new LogInput();
  if (source === undefined) await readJournal(input, signal);
  else if (source === '-') await readStandardInput(input);
  else await input.readPath(source);
  const name = source === '-' ? 'standard input' : (source ?? hostname());
  return deliverReport(reportOf(input, name, new Date()), command.opts<OutputOptions>());
}

async function readStandardInput(input: LogInput): Promise<void> {
  await input.readStream('stdin', process.stdin).catch((error) => {
    throw new UsageError(`cannot read standard input: ${messageOf(error)}`);
  });
}

async function readJournal(input: LogInput, signal: AbortSignal): Promise<void> {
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
