import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { checkHosts, hostsIn, type Round } from '../fleet/ssh/hosts.ts';
import { showProgress } from '../fleet/ssh/progress.ts';
import { type HostResult, isChecked } from '../fleet/summary.ts';
import { UsageError } from '../model/errors.ts';
import { printable } from '../model/text.ts';
import { jsonReport } from '../report/json.ts';
import { loadBuilds } from './builds.ts';
import { configure as configureCheck } from './check.ts';
import { addExamples } from './command.ts';
import { addOutputOptions, deliver, deliverReport, type OutputOptions } from './output.ts';
import { durationArgument } from './settings.ts';
import { deliverSummary, SUMMARY_FORMATS } from './summary-output.ts';

interface SshOptions extends OutputOptions {
  sshConfig?: string;
  binary?: string[];
  parallel?: number;
  timeout?: number;
  connectTimeout?: number;
  reports?: string;
}

/** Below the ten logins at once from which a stock sshd, such as a jump host's, begins to drop them. */
const PARALLEL = 8;
const MOST_PARALLEL = 200;
const TIMEOUT_MS = 300_000;
const CONNECT_TIMEOUT_MS = 20_000;

export function configure(command: Command): void {
  command
    .usage('[options] [user@]host... [-- check options]')
    .argument('<host...>', 'as ssh takes it: an alias, user@host or ssh://user@host:port')
    .option('-F, --ssh-config <file>', "ssh's config file")
    .option('--binary <file>', 'a build for another architecture; repeatable', (file, earlier: string[] = []) => [
      ...earlier,
      file,
    ])
    .option('--parallel <count>', `hosts at a time (default: ${PARALLEL})`, parallelCount)
    .option('--connect-timeout <duration>', `for reaching a host (default: ${CONNECT_TIMEOUT_MS / 1000}s)`, timeLimit)
    .option(
      '--timeout <duration>',
      `for all work on a host (default: ${TIMEOUT_MS / 60_000}m, plus any --wait)`,
      timeLimit,
    )
    .option('--reports <dir>', "also keep each host's JSON report there");
  addOutputOptions(command);
  addExamples(command, [
    ['kubelet-preflight ssh core@master-0', 'One host: its whole report.'],
    ['kubelet-preflight ssh -F ssh.cfg node{1..40} --binary kubelet-preflight-arm64', 'Several: a summary by cause.'],
    ['kubelet-preflight ssh node1 node2 -- --assume kubelet=1.35.0', 'What would this upgrade break?'],
  ]);
  command.addHelpText('after', '\nExit status: 0 nothing failed, 1 a check failed, 2 a host could not be checked.');
}

export async function run(command: Command, signal: AbortSignal): Promise<number> {
  const checkArgs = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
  const hosts = hostsIn(command.args.slice(0, command.args.length - checkArgs.length));
  if (hosts.length === 0) throw new UsageError('name at least one host before --');
  const options = { ...command.opts<SshOptions>(), ...givenCheckOptions(checkArgs) };
  if (hosts.length > 1 && !SUMMARY_FORMATS.includes(options.format))
    throw new UsageError(`--format ${options.format} is for one host; for several, use text or json`);
  if (options.reports !== undefined) mkdirSync(options.reports, { recursive: true });

  const round: Round = {
    builds: loadBuilds(options.binary ?? []),
    // The last of a repeated option wins: the host prints JSON, and this machine formats and writes it.
    args: ['check', ...checkArgs, '--format', 'json', '--output', '-'],
    sshConfig: options.sshConfig,
    connectTimeoutMs: options.connectTimeout ?? CONNECT_TIMEOUT_MS,
    timeoutMs: options.timeout ?? TIMEOUT_MS + (options.wait ?? 0),
    parallel: options.parallel ?? PARALLEL,
    signal,
  };
  const results = await checkHosts(hosts, round, showProgress(process.stderr, hosts.length));
  if (options.reports !== undefined) await keepReports(results, options.reports);
  return deliverResults(results, options);
}

/** One host gets its whole report, and several a summary. */
function deliverResults(results: readonly HostResult[], options: OutputOptions): Promise<number> {
  const [only] = results;
  if (!only || results.length > 1) return deliverSummary(results, options);
  if (!isChecked(only)) {
    if (SUMMARY_FORMATS.includes(options.format)) return deliverSummary(results, options);
    throw new UsageError(`${only.host}: ${only.reason}`);
  }
  if (only.withoutRoot !== undefined) {
    process.stderr.write(
      `${printable(`${only.host}: checked without root (${only.withoutRoot}); what that hides is unknown`)}\n`,
    );
  }
  return deliverReport(only.report, options);
}

/** Read here too, so that a slip is refused once, before any login, and --format and --output act on this machine. */
function givenCheckOptions(args: readonly string[]): Partial<OutputOptions> & { wait?: number } {
  const check = new Command('kubelet-preflight check').exitOverride();
  configureCheck(check);
  check.parse(args, { from: 'user' });
  const given = ['format', 'output', 'strict', 'quiet', 'all', 'wait'].filter(
    (name) => check.getOptionValueSource(name) === 'cli',
  );
  return Object.fromEntries(given.map((name) => [name, check.getOptionValue(name)]));
}

async function keepReports(results: readonly HostResult[], folder: string): Promise<void> {
  for (const { host, report } of results.filter(isChecked)) {
    await deliver(jsonReport(report), join(folder, `${host.replaceAll('/', '_')}.json`), 0o600);
  }
}

function parallelCount(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MOST_PARALLEL) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_PARALLEL}.`);
}

function timeLimit(text: string): number {
  const ms = durationArgument(text);
  if (ms === 0) throw new InvalidArgumentError('Give a time above zero.');
  return ms;
}
