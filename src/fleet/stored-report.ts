import * as v from 'valibot';
import { UsageError } from '../model/errors.ts';
import { EFFECTS, STATUSES } from '../model/finding.ts';
import { HOLD_TIMES, REPORT_FORMAT_VERSION, type Report } from '../model/report.ts';
import { listed } from '../model/text.ts';

export const REPORT_BYTES = 16 * 1024 * 1024;

const text = v.string('must be text');
const flag = v.boolean('must be true or false');
const list = <T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, T[]> => v.array(item, 'must be a list');
const oneOf = <const T extends string>(words: readonly T[]): v.GenericSchema<unknown, T> =>
  v.picklist(words, `must be ${listed(words, 'or')}`);
/** Loose, since a later release may add fields. */
const record = <T extends v.ObjectEntries>(entries: T): v.LooseObjectSchema<T, v.ErrorMessage<v.LooseObjectIssue>> =>
  v.looseObject(entries, ({ input }) => (input === undefined ? 'is missing' : 'must be an object'));

const finding = record({
  status: oneOf(STATUSES),
  cause: v.optional(text),
  summary: v.optional(text),
  message: text,
  effect: v.optional(oneOf(EFFECTS)),
  evidence: v.optional(
    list(record({ path: text, line: v.optional(v.number('must be a number')), text: v.optional(text) })),
    [],
  ),
  observed: v.optional(text),
  expected: v.optional(text),
  fix: v.optional(text),
  commands: v.optional(list(text)),
  neverHolds: v.optional(text),
  atUpgrade: v.optional(oneOf(['new', 'set-aside'])),
});

const schema = record({
  formatVersion: v.literal(
    REPORT_FORMAT_VERSION,
    `must be ${REPORT_FORMAT_VERSION}; a newer release may have written it`,
  ),
  verdict: oneOf(['fail', 'warn', 'unknown', 'pass']),
  time: v.pipe(text, v.isoTimestamp('must be a time such as 2026-01-05T09:30:00Z')),
  host: record({
    name: text,
    layout: v.optional(text, 'unknown'),
    stage: v.optional(text, 'unknown'),
    machineId: v.optional(text),
    productUuid: v.optional(text),
    podsRunning: v.optional(flag),
    unguardedUnit: v.optional(text),
  }),
  checks: list(
    record({ id: text, status: oneOf(STATUSES), summary: text, findings: list(finding), plugin: v.optional(flag) }),
  ),
  upgrade: v.optional(list(record({ program: text, from: text, to: text }))),
  gate: v.optional(record({ wouldHold: flag, holdingChecks: list(text), holdsAt: v.optional(oneOf(HOLD_TIMES)) })),
});

/** Reads what `--format json` wrote. Throws UsageError, which never quotes the text: it may be any file at all. */
export function parseReport(json: string): Report {
  const { success, output, issues } = v.safeParse(schema, parseJson(json), { abortEarly: true });
  if (!success) throw new UsageError(`not a usable report: ${v.getDotPath(issues[0]) ?? 'it'} ${issues[0].message}`);
  const checks = output.checks.map((check) => ({
    ...check,
    findings: check.findings.map((one) => ({ ...one, summary: one.summary ?? check.summary })),
  }));
  return { ...output, checks };
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    if (json.trim() === '') throw new UsageError('not a report: it is empty');
    if (json.includes('\0')) throw new UsageError('not a report: it holds NUL bytes, as UTF-16 does; save it as UTF-8');
    if (json.trimStart().startsWith('{')) throw new UsageError('not a report: its JSON is cut short or damaged');
    throw new UsageError('not a report: it is not JSON; write reports with --format json');
  }
}
