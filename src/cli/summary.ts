import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { groupedBy } from '../fleet/grouped.ts';
import { parseReport, REPORT_BYTES } from '../fleet/stored-report.ts';
import { type HostResult, isChecked, type UncheckedHost } from '../fleet/summary.ts';
import { decideGate, findingsOf } from '../gate/decide.ts';
import { UsageError } from '../model/errors.ts';
import { redact } from '../model/redact.ts';
import type { GateDecision, Report } from '../model/report.ts';
import { clipped, printable } from '../model/text.ts';
import { addExamples } from './command.ts';
import { readJsonText } from './input.ts';
import type { OutputOptions } from './output.ts';
import { addSummaryOptions, deliverSummary } from './summary-output.ts';

export function configure(command: Command): void {
  addSummaryOptions(command.argument('<report...>', 'files that --format json wrote, or directories of *.json files'));
  command.option('--unchecked <host=reason>', 'also list a host that gave no report; repeatable', addUnchecked);
  addExamples(command, [
    ['kubelet-preflight summary reports/*.json', 'Which causes are there, and on which hosts?'],
    [
      "kubelet-preflight summary reports --format json | jq -r '.wouldHold[].host'",
      'Which hosts would enforce mode hold?',
    ],
  ]);
  command.addHelpText(
    'after',
    '\nExit status: 0 nothing failed, 1 something failed, 2 a report could not be used, or a host was not checked.',
  );
}

export async function run(command: Command): Promise<number> {
  const paths = groupedBy(command.args.flatMap(reportFiles), (path) => resolve(path)).map(([first]) => first);
  const results = paths.map(load);
  const refusals = results.flatMap((result) => (isChecked(result) ? [] : [`${result.host}: ${result.reason}`]));
  if (refusals.length === results.length) throw new UsageError(refusals.join('\n'));
  for (const refusal of refusals) process.stderr.write(`kubelet-preflight: ${printable(refusal)}\n`);
  const { unchecked = [], ...options } = command.opts<OutputOptions & { unchecked?: UncheckedHost[] }>();
  return deliverSummary([...byHostName(results), ...unchecked], options);
}

function addUnchecked(text: string, earlier: readonly UncheckedHost[] = []): UncheckedHost[] {
  const [host, ...rest] = text.split('=');
  if (!host) throw new InvalidArgumentError('Give a host, as in "node3=it is switched off".');
  const reason = redact(rest.join('=')).replace(/\s+/g, ' ').trim();
  return [...earlier, { host, reason: clipped(reason, 400) || 'it gave no report' }];
}

function reportFiles(path: string): string[] {
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.json$/.test(name));
  if (names.length === 0) throw new UsageError(`${path} holds no *.json file`);
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(path, name));
}

function load(path: string): HostResult {
  try {
    const report = parseReport(readJsonText(path, REPORT_BYTES));
    return { host: path, report: { ...report, gate: gateOf(report) } };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { host: path, reason: error.message.replace(`${path} `, 'it ') };
  }
}

/** A report without `holdsAt` or ids of causes may not have looked ahead to the next boot. The plugins that it names were opted in. */
function gateOf(report: Report): GateDecision {
  const { gate } = report;
  if (gate && (gate.holdsAt || findingsOf(report).some(({ cause }) => cause))) return gate;
  const decided = decideGate(report, gate?.holdingChecks ?? []);
  return gate?.wouldHold && !decided.wouldHold ? gate : decided;
}

/** Hosts go by their names. Where a name is not enough, the report's file follows it. */
function byHostName(results: readonly HostResult[]): HostResult[] {
  const groups = groupedBy(results.filter(isChecked), ({ report }) => report.host.name.toLowerCase());
  const shared = new Set(groups.filter((group) => group.length > 1).flat());
  return results.map((result) => {
    if (!isChecked(result)) return result;
    const { name } = result.report.host;
    return { ...result, host: shared.has(result) || name === 'unknown' ? `${name} (${result.host})` : name };
  });
}
