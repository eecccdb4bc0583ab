// The what-if: tells what an upgrade brings on from what is wrong already.
import { type FactContext, factContext } from '../facts/fact.ts';
import type { Change } from '../faults/upgrade/changes.ts';
import { fixedByInstaller } from '../faults/upgrade/set-aside.ts';
import { disruptionOf } from '../fix/guards.ts';
import type { Finding } from '../model/finding.ts';
import type { Judged } from '../model/problem.ts';
import type { CheckResult, VersionChange } from '../model/report.ts';

export interface WhatIf {
  changes: VersionChange[];
  /** Takes the findings of a built-in check under the new versions. */
  reword(check: string, findings: readonly Judged[]): Judged[];
}

const NOT_YET = 'Run these only once the new version is installed: the one that runs now may need things as they are.';
/** These are about the upgrade itself, and say so. */
const OF_THE_UPGRADE: readonly (string | undefined)[] = ['version-skew', 'upgrade-skips-releases'];

/** Undefined where no version changes. `check` runs the checks again, which get the same answers from the host. */
export async function whatIf(
  context: FactContext,
  changes: readonly Change[],
  check: (today: FactContext) => Promise<CheckResult[]>,
): Promise<WhatIf | undefined> {
  const { host, settings, get } = context;
  if (changes.length === 0) return undefined;
  const assume = { ...settings.assume, ...Object.fromEntries(changes.map(({ program, from }) => [program, from])) };
  const [today, setAside] = await Promise.all([
    check(factContext(host, { ...settings, assume, previewsUpgrade: false, trial: false })),
    get(fixedByInstaller),
  ]);
  const known = new Set(today.flatMap(({ id, findings }) => findings.map((finding) => keyOf(id, finding))));
  return {
    changes: changes.map(({ program, from, to }) => ({ program, from: from.text, to: to.text })),
    reword(id, findings) {
      const isNew = (finding: Judged): boolean => finding.basis === 'predicted' && !known.has(keyOf(id, finding));
      const worded = findings.map((finding) => (isNew(finding) ? (setAside(finding) ?? broughtOn(finding)) : finding));
      // What the upgrade brings on may have kept the check from getting as far as today's fault.
      const wasCutShort = worded.every(({ status, atUpgrade }) => status === 'skip' || atUpgrade === 'set-aside');
      const failures = today.find((one) => one.id === id)?.findings.filter(({ status }) => status === 'fail') ?? [];
      return wasCutShort && failures.length > 0 ? failures : worded;
    },
  };
}

/** A summary with a version in it differs from today's, even where the problem is the same. */
function keyOf(id: string, { status, cause, summary, evidence: [first] }: Finding): string {
  return [id, status, cause, summary.replace(/\d+(?:\.\d+)+/g, ''), first?.path, first?.line].join(' ');
}

function broughtOn(finding: Judged): Judged {
  const marked: Judged = { ...finding, atUpgrade: 'new', transient: false };
  const { message, unplanned: fix } = finding;
  if (!fix || OF_THE_UPGRADE.includes(finding.cause)) return marked;
  const text = `As part of the upgrade: ${fix.text}`;
  return {
    ...marked,
    message: `After the upgrade: ${message}`,
    fix: text,
    unplanned: { ...fix, text, disrupts: [NOT_YET, disruptionOf(fix)].filter(Boolean).join(' ') },
  };
}
