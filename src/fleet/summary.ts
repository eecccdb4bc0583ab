import { type Finding, worstFirst } from '../model/finding.ts';
import { checkResult, EXIT, type HoldTime, type HostIdentity, type Report } from '../model/report.ts';
import { type Duplicate, findDuplicates } from './duplicates.ts';
import { groupedBy } from './grouped.ts';

const SUMMARY_FORMAT_VERSION = 1;

/** `host` is what the summary calls it, and is unique. */
export interface CheckedHost {
  host: string;
  report: Report;
  /** Why the agent ran without root, if it did. */
  withoutRoot?: string;
}

export interface UncheckedHost {
  host: string;
  reason: string;
}

export type HostResult = CheckedHost | UncheckedHost;

export interface Cause extends Pick<Finding, 'status' | 'summary' | 'cause' | 'atUpgrade'> {
  check: string;
  hosts: string[];
  /** The first host's finding. Paths and fixes may differ on the others. */
  example: Finding;
}

export interface Summary {
  formatVersion: number;
  verdict: Report['verdict'];
  hosts: (HostIdentity & Pick<Report, 'verdict' | 'time' | 'upgrade'> & Omit<CheckedHost, 'report'>)[];
  unchecked: UncheckedHost[];
  causes: Cause[];
  /** In what-ifs, what the installer fixes at the upgrade. */
  setAside?: { summary: string; fix?: string; hosts: string[] }[];
  duplicates: Duplicate[];
  wouldHold: { host: string; checks: string[]; holdsAt: HoldTime }[];
}

export function isChecked(result: HostResult): result is CheckedHost {
  return 'report' in result;
}

export function summarise(results: readonly HostResult[]): Summary {
  const checked = results.filter(isChecked);
  const unchecked = results.flatMap((result) => (isChecked(result) ? [] : [result]));
  const causes = findCauses(checked);
  const duplicates = findDuplicates(checked.map(({ host, report }) => ({ host, identity: report.host })));
  const statuses = new Set([
    ...checked.map(({ report }) => report.verdict),
    ...[...causes, ...duplicates].map(({ status }) => status),
    ...unchecked.map(() => 'unknown'),
  ]);
  return {
    formatVersion: SUMMARY_FORMAT_VERSION,
    verdict: (['fail', 'warn', 'unknown'] as const).find((status) => statuses.has(status)) ?? 'pass',
    hosts: checked.map(({ host, report, withoutRoot }) => {
      const { name, layout, stage, machineId, productUuid } = report.host;
      return {
        host,
        name,
        verdict: report.verdict,
        time: report.time,
        upgrade: report.upgrade,
        layout,
        stage,
        machineId,
        productUuid,
        withoutRoot,
      };
    }),
    unchecked,
    causes,
    setAside: checked.some(({ report }) => report.upgrade) ? findSetAside(checked) : undefined,
    duplicates,
    wouldHold: checked.flatMap(({ host, report: { gate } }) =>
      gate?.wouldHold ? [{ host, checks: gate.holdingChecks, holdsAt: gate.holdsAt ?? 'next-start' }] : [],
    ),
  };
}

export function summaryStatus({ verdict, unchecked }: Summary, strict = false): number {
  if (unchecked.length > 0) return EXIT.trouble;
  return verdict === 'fail' || (strict && verdict !== 'pass') ? EXIT.failed : EXIT.ok;
}

function findSetAside(hosts: readonly CheckedHost[]): Summary['setAside'] {
  const setAside = hosts.flatMap(({ host, report }) =>
    report.checks
      .flatMap(({ findings }) => findings)
      .flatMap(({ atUpgrade, summary, fix }) => (atUpgrade === 'set-aside' ? [{ host, summary, fix }] : [])),
  );
  return groupedBy(setAside, ({ summary }) => summary).map((group) => ({
    summary: group[0].summary,
    fix: group[0].fix,
    hosts: [...new Set(group.map(({ host }) => host))],
  }));
}

/** Worst first, then the most widespread. */
function findCauses(hosts: readonly CheckedHost[]): Cause[] {
  const problems = hosts.flatMap(({ host, report }) =>
    report.checks.flatMap(({ id, status, summary, findings }) =>
      (findings.length > 0 ? findings : [{ status, summary, message: summary, evidence: [] }])
        .filter((finding) => finding.status !== 'pass' && finding.status !== 'skip')
        .map((finding) => ({ host, check: id, finding })),
    ),
  );
  // A stored report may name no cause. It then shares that of a finding in the same words.
  const wordsOf = ({ check, finding }: (typeof problems)[number]): string => JSON.stringify([check, finding.summary]);
  const named = new Map(
    problems.filter(({ finding }) => finding.cause).map((one) => [wordsOf(one), one.finding.cause]),
  );
  const causeOf = (one: (typeof problems)[number]): string | undefined => one.finding.cause ?? named.get(wordsOf(one));
  return groupedBy(problems, (one) =>
    JSON.stringify([one.check, one.finding.status, one.finding.atUpgrade, causeOf(one) ?? wordsOf(one)]),
  )
    .map((group): Cause => {
      const [{ check, finding }] = group;
      const { status, summary, effect, message, evidence, observed, expected, fix, commands } = finding;
      const places = evidence.map(({ path, line, text }) => ({ path, line, text }));
      return {
        check,
        status,
        cause: causeOf(group[0]),
        atUpgrade: finding.atUpgrade,
        summary: checkResult(
          check,
          group.map((one) => one.finding),
        ).summary,
        hosts: [...new Set(group.map(({ host }) => host))],
        example: { status, summary, effect, message, evidence: places, observed, expected, fix, commands },
      };
    })
    .sort((a, b) => worstFirst(a, b) || b.hosts.length - a.hosts.length);
}
