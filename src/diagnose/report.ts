import { type Finding, unknown } from '../model/finding.ts';
import { buildReport, checkResult, type Report } from '../model/report.ts';
import { diagnoseHost, LOG_ID } from './findings.ts';
import type { LogInput } from './input.ts';

const MOST_GAPS = 10;

/** Each cause is reported under the id of the check that would have caught it. */
export function reportOf({ tallies, gaps }: LogInput, name: string, time: Date): Report {
  const hosts = [...tallies].filter(([, { lines }]) => lines > 0 || tallies.size === 1);
  const byCheck = new Map<string, Finding[]>();
  const diagnoses = [
    ...(hosts.length > 0 ? hosts : [...tallies]).flatMap(([host, tally]) => diagnoseHost(tally, host || undefined)),
    ...gaps.slice(0, MOST_GAPS).map(({ path, problem }) => ({
      id: LOG_ID,
      finding: unknown(`${path} could not be read to its end: ${problem}`, { evidence: [{ path }] }),
    })),
  ];
  for (const { id, finding } of diagnoses) byCheck.set(id, [...(byCheck.get(id) ?? []), finding]);
  const checks = [...byCheck].map(([id, findings]) => checkResult(id, findings));
  return buildReport({ name, layout: 'unknown', stage: 'unknown' }, checks, time);
}
