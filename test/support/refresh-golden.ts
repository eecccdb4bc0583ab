// Writes the golden reports again, and names the cases that miss their expectation.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { builtInChecks } from '../../checks/index.ts';
import { allCases, chosenCases } from './cases.ts';
import { shortfalls } from './expectation.ts';
import { goldenNames, goldenPath, goldenText } from './golden.ts';
import { reportWithGate } from './inspect.ts';
import { writeCase } from './tree.ts';

for (const name of chosenCases()) {
  const tree = await writeCase(name);
  const report = await reportWithGate(builtInChecks, tree);
  mkdirSync(dirname(goldenPath(name)), { recursive: true });
  writeFileSync(goldenPath(name), goldenText(name, report));
  for (const shortfall of shortfalls(tree.expect, report.checks)) {
    console.log(`not ok - ${name}: ${shortfall}`);
    process.exitCode = 1;
  }
}
const names = allCases();
for (const name of goldenNames().filter((one) => !names.includes(one))) rmSync(goldenPath(name));
