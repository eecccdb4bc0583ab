import { Command, CommanderError } from 'commander';
import { agentVersion } from '../agent-version.ts';
import { cleanupsDone } from '../host/cleanups.ts';
import { messageOf, UsageError } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import { EXIT } from '../model/report.ts';
import { nearest, printable } from '../model/text.ts';
import { commands } from './commands.ts';

/** After a signal, a command has this long to finish its report and stop its children. */
const GRACE_MS = 1500;

async function main(args: readonly string[], signal: AbortSignal): Promise<number> {
  const [first = '-', ...rest] = args[0] === 'help' ? [...args.slice(1, 2), '--help'] : args;
  const named = !first.startsWith('-');
  const name = named ? first : 'check';
  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry)
    throw new UsageError(`unknown command "${name}"; did you mean "${nearest(name, Object.keys(commands))}"?`);

  const command = new Command(named ? `kubelet-preflight ${name}` : 'kubelet-preflight')
    .description(named ? `${entry.summary.charAt(0).toUpperCase()}${entry.summary.slice(1)}.` : overview())
    .showHelpAfterError('Add --help for the options and some examples.')
    .exitOverride();
  if (!named) command.usage('[command] [options]').version(agentVersion);
  const { configure, run } = await entry.load();
  configure(command);
  command.parse(named || args.length === 0 ? rest : [first, ...rest], { from: 'user' });
  return run(command, signal);
}

function overview(): string {
  const rows = Object.entries(commands).map(([name, { summary }]) => `  ${name.padEnd(10)} ${summary}`);
  const purpose = 'Says whether a Kubernetes or OKD node will start, and if not, what stops it.';
  return [purpose, '', 'Commands (each has its own --help):', ...rows].join('\n');
}

function statusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.trouble;
  const lines = redact(messageOf(error)).split('\n').map(printable);
  process.stderr.write(`kubelet-preflight: ${lines.join('\n  ')}\n`);
  return EXIT.trouble;
}

/** Stops any child that is left. Neither one that is stuck nor a plugin's timer may keep the process alive. */
function leave(status: number): void {
  interruption.abort();
  process.stdout.write('', () => exit(status));
}

function exit(status: number): void {
  void cleanupsDone().then(() => process.exit(status));
}

// No stack is ever shown, and a run makes many errors: every fact that is not known is one.
Error.stackTraceLimit = 0;

const interruption = new AbortController();
for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) {
  process.on(name, () => {
    interruption.abort();
    setTimeout(() => exit(EXIT.trouble), GRACE_MS);
  });
}
// A write that matters reports its own failure.
process.stdout.on('error', () => undefined);
process.on('uncaughtException', (error) => {
  if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
  interruption.abort();
  exit(statusOf(error));
});

main(process.argv.slice(2), interruption.signal)
  .then((status) => (interruption.signal.aborted ? EXIT.trouble : status), statusOf)
  .then(leave);
