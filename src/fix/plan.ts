// Turns the fixes of one report into commands that are right together.

import type { FactContext } from '../facts/fact.ts';
import { installers } from '../facts/installer/index.ts';
import { kubeletUnit } from '../facts/launch/kubelet-unit.ts';
import { type Finding, worstFirst } from '../model/finding.ts';
import type { Step } from '../model/fix.ts';
import type { Judged } from '../model/problem.ts';
import type { CheckResult } from '../model/report.ts';
import { conditionOf, disruptionOf, isPrintable, readOnlyFile } from './guards.ts';
import { closingSteps, groupsOf, mainSteps } from './order.ts';
import { permanentFix } from './permanent.ts';
import { type Bench, prove } from './proof.ts';
import { commandOf } from './shell.ts';

export interface Plan {
  checks: CheckResult[];
  closingCommands?: string[];
}

/** A finding that the planner is filling in, with the steps that may go under `run:`. */
interface Entry {
  id: string;
  finding: Finding;
  steps: readonly Step[];
}

export async function planFixes(context: FactContext, bench: Bench): Promise<Plan> {
  const perCheck = await Promise.all(
    bench.before.map(({ id, findings }) => Promise.all(findings.map((one) => entryOf(context, id, one)))),
  );
  const entries = perCheck.flat();
  const candidates = entries.filter(({ steps }) => steps.length > 0).sort((a, b) => worstFirst(a.finding, b.finding));
  const { proven, uncovered } = await prove(bench, candidates);
  for (const { finding } of candidates.filter((entry) => !proven.includes(entry)))
    note(
      finding,
      'No commands are given, since on a draft of this host they made another failure or missed their line.',
    );

  const standing = [...entries.filter((entry) => !proven.includes(entry)).map(({ finding }) => finding), ...uncovered];
  const blocker = standing.find(({ status, effect, cause }) => status === 'fail' && effect === 'kubelet' && cause);
  const unseen = blocker && uncovered.includes(blocker) ? ` One shows only after this fix: ${blocker.summary}.` : '';
  const noRestart = blocker && `Restart only once the other failures are fixed, then check again.${unseen}`;
  const closingCommands = writeCommands(context, entries, proven, noRestart);
  const checks = bench.before.map((check, index) => ({
    ...check,
    findings: (perCheck[index] ?? []).map(({ finding }) => finding),
  }));
  return { checks, closingCommands };
}

async function entryOf(context: FactContext, id: string, { unplanned: fix, ...finding }: Judged): Promise<Entry> {
  const entry: Entry = { id, finding, steps: [] };
  if (!fix) return entry;
  const { host } = context;
  const { alternatives = [] } = fix;
  // Checks call it "kubelet", whatever its unit's name is here.
  const unit = (await context.get(kubeletUnit)).replace(/\.service$/, '');
  const steps = (fix.steps ?? []).map((step) =>
    step.do === 'unit' && step.unit === 'kubelet' ? { ...step, unit } : step,
  );
  const readOnly = await readOnlyFile(context, fix);
  finding.permanent = permanentFix(context, await context.get(installers), fix, {
    readOnly,
    isOfUpgrade: finding.atUpgrade === 'new',
  });
  if (alternatives.length > 0) finding.alternatives = [...alternatives];
  if (readOnly || steps.length === 0 || !isPrintable(host, steps)) return entry;

  const [condition, disruption] = [conditionOf(host, fix), disruptionOf(fix)];
  finding.caution = [condition && `Only if ${condition}.`, disruption].filter(Boolean).join(' ') || undefined;
  if (!condition) return { ...entry, steps };
  finding.safety = 'manual';
  finding.manualCommands = [...mainSteps(steps), ...closingSteps(steps)].map((step) => commandOf(step, host));
  return entry;
}

/** Gives the closing commands, where they serve more than one finding's. */
function writeCommands(
  { host }: FactContext,
  entries: readonly Entry[],
  proven: readonly Entry[],
  noRestart = '',
): string[] | undefined {
  const commandsOf = (steps: readonly Step[]): string[] => steps.map((step) => commandOf(step, host));
  const owners = groupsOf(proven).flatMap((group) => {
    const [owner, ...others] = group;
    if (!owner) return [];
    for (const { finding } of others) note(finding, `The commands for "${owner.finding.summary}" do this too.`);
    const cautions = new Set(group.flatMap(({ finding }) => finding.caution ?? []));
    owner.finding.caution = [...cautions].join(' ') || undefined;
    owner.finding.safety = cautions.size > 0 ? 'disruptive' : 'safe';
    owner.finding.commands = commandsOf(mainSteps(group.flatMap(({ steps }) => steps)));
    return [owner];
  });

  // A daemon that still runs on its old files would not come back.
  const allowed = (step: Step): boolean => !noRestart || !restarts(step);
  for (const { finding } of proven.filter(({ steps }) => !steps.every(allowed))) note(finding, noRestart);
  const closing = commandsOf(closingSteps(proven.flatMap(({ steps }) => steps.filter(allowed))));
  const last = entries.findLast((entry) => owners.includes(entry))?.finding;
  if (last) last.commands = [...(last.commands ?? []), ...closing];
  if (last && proven.some(({ steps }) => disruptionOf({ steps: steps.filter(allowed) }))) last.safety = 'disruptive';
  for (const { finding } of owners) if (finding.commands?.length === 0) finding.commands = undefined;
  return owners.length > 1 && closing.length > 0 ? closing : undefined;
}

function restarts(step: Step): boolean {
  return step.do === 'reboot' || (step.do === 'unit' && step.verb === 'restart');
}

function note(finding: Finding, sentence: string): void {
  finding.fix = `${finding.fix} ${sentence}`;
}
