// Every modelled host, in this process: against its expectation, its golden report, and a snapshot of itself.
import { existsSync, readFileSync } from 'node:fs';
import { builtInChecks } from '../checks/index.ts';
import { allCases, chosenCases } from './support/cases.ts';
import { shortfalls, statuses } from './support/expectation.ts';
import { goldenNames, goldenPath, goldenText } from './support/golden.ts';
import { reportAndReplay, reportWithGate } from './support/inspect.ts';
import { writeCase } from './support/tree.ts';

/** A snapshot's search for what it may hide takes ten times as long as the check. */
const SNAPSHOT_EVERY = process.env.PREFLIGHT_ALL_SNAPSHOTS ? 1 : 4;

// As in the binary: every fact that is not known is an error, and their stacks are dear.
const { stackTraceLimit } = Error;
Error.stackTraceLimit = 0;
const results = [];
for (const [index, name] of chosenCases().entries()) {
  const tree = await writeCase(name);
  const reports =
    index % SNAPSHOT_EVERY === 0
      ? await reportAndReplay(builtInChecks, tree)
      : { report: await reportWithGate(builtInChecks, tree) };
  results.push({ name, expect: tree.expect, ...reports });
}
Error.stackTraceLimit = stackTraceLimit;

// Only now, since tap's hook on every promise would double the time.
const { default: t } = await import('tap');

for (const { name, expect, report, replayed } of results) {
  const golden = existsSync(goldenPath(name)) ? readFileSync(goldenPath(name), 'utf8') : '';
  t.same(shortfalls(expect, report.checks), [], `${name}: verdict ${expect.verdict}`);
  t.equal(goldenText(name, report), golden, `${name}: as its golden report (npm run golden)`);
  if (replayed) t.same(statuses(replayed.checks), statuses(report.checks), `${name}: the same through a snapshot`);
}
t.same(goldenNames().sort(), allCases().sort(), 'each case has a golden report, and each report a case');
