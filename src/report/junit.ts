import { place } from '../model/evidence.ts';
import type { Finding, Status } from '../model/finding.ts';
import type { CheckResult, Report } from '../model/report.ts';
import { printable } from '../model/text.ts';
import type { Presentation } from './text.ts';

type Outcome = 'failure' | 'error' | 'skipped';
type Outcomes = Readonly<Partial<Record<Status, Outcome>>>;

const OUTCOMES: Outcomes = { fail: 'failure', unknown: 'skipped', skip: 'skipped' };
const STRICT_OUTCOMES: Outcomes = { ...OUTCOMES, warn: 'failure', unknown: 'error' };
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function junitReport({ host, time, checks }: Report, _?: Presentation, strict = false): string {
  const outcomes = strict ? STRICT_OUTCOMES : OUTCOMES;
  const count = (outcome: Outcome): number => checks.filter(({ status }) => outcomes[status] === outcome).length;
  const totals = { tests: checks.length, failures: count('failure'), errors: count('error') };
  const suite = { name: host.name, hostname: host.name, timestamp: time.replace(/Z$/, '') };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: 'kubelet-preflight', ...totals })}>`,
    `  <testsuite${attributes({ ...suite, ...totals, skipped: count('skipped') })}>`,
    ...checks.flatMap((check) => testCase(check, host.name, outcomes[check.status])),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

function testCase({ id, status, summary, findings }: CheckResult, hostName: string, outcome?: Outcome): string[] {
  const text = findings.map((finding) => description(finding).map(escaped).join('\n')).join('\n\n');
  const message = status === 'unknown' ? `unknown: ${summary}` : summary;
  const details = { message, ...(outcome !== 'skipped' && { type: status }) };
  return [
    `    <testcase${attributes({ name: id, classname: `kubelet-preflight.${hostName}` })}>`,
    outcome ? `      <${outcome}${attributes(details)}>${text}</${outcome}>` : `      <system-out>${text}</system-out>`,
    '    </testcase>',
  ];
}

function description(finding: Finding): string[] {
  const {
    status,
    message,
    evidence,
    observed,
    expected,
    fix,
    alternatives,
    permanent,
    caution,
    commands = [],
  } = finding;
  return [
    `${status}: ${message}`,
    ...evidence.map((one) => `at: ${place(one)}${one.text ? `: ${one.text}` : ''}`),
    ...Object.entries({ observed, expected, fix, or: alternatives?.join(' '), permanent, caution }).flatMap(
      ([label, text]) => (text ? [`${label}: ${text}`] : []),
    ),
    ...commands.map((command) => `run: ${command}`),
  ];
}

function attributes(values: Readonly<Record<string, string | number>>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value))}"`)
    .join('');
}

/** XML has no way to write most control characters, U+FFFE or U+FFFF, not even as references. */
function escaped(text: string): string {
  return printable(text).replace(/[&<>"\ufffe\uffff]/g, (character) => ENTITIES[character] ?? '\ufffd');
}
