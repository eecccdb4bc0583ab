import { stringify } from 'yaml';
import type { CheckResult, Report } from '../model/report.ts';
import { printable } from '../model/text.ts';
import type { Presentation } from './text.ts';

/** Version 13, since `prove` refuses 14 and readers of 14 accept 13. */
export function tapReport({ host, time, checks }: Report, _?: Presentation, strict = false): string {
  const points = checks.flatMap((check, index) => [testPoint(check, index + 1, strict), ...diagnostics(check)]);
  const about = `# kubelet-preflight on ${printable(host.name)} at ${printable(time)}`;
  return `${['TAP version 13', `1..${checks.length}`, about, ...points].join('\n')}\n`;
}

function testPoint({ id, status, summary }: CheckResult, number: number, strict: boolean): string {
  const ok = status === 'pass' || status === 'skip' || (status !== 'fail' && !strict);
  const skipped = status === 'skip' || (status === 'unknown' && ok);
  const words = status === 'warn' || status === 'unknown' ? `${status}: ${summary}` : summary;
  return `${ok ? 'ok' : 'not ok'} ${number} - ${escaped(id)}${skipped ? ' # SKIP' : ':'} ${escaped(words)}`;
}

/** `#` would start a directive, which can turn a failure into a skip. A closing `{` would open a subtest. */
function escaped(text: string): string {
  return printable(text).trim().replace(/\{$/, '\\x7b').replace(/[\\#]/g, '\\$&');
}

function diagnostics({ status, findings }: CheckResult): string[] {
  if (status === 'pass' || status === 'skip') return [];
  const problems = findings.filter((finding) => finding.status !== 'pass' && finding.status !== 'skip');
  // One quoted line for each value: no text can end the block, and Perl's small YAML reader copes.
  const yaml = stringify(
    { status, findings: problems },
    (_, value) =>
      typeof value === 'string' ? printable(value) : Array.isArray(value) && !value.length ? undefined : value,
    { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', lineWidth: 0, aliasDuplicateObjects: false },
  );
  return ['---', ...yaml.trimEnd().split('\n'), '...'].map((line) => `  ${line}`);
}
