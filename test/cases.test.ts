// Every modelled host, in this process: against its expectation, its golden report, and a snapshot of itself.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { builtInChecks } from '../checks/index.ts';
import { allCases } from './support/cases.ts';
import { shortfalls, statuses } from './support/expectation.ts';
import { goldenText } from './support/golden.ts';
import { reportAndReplay } from './support/inspect.ts';
import { writeCase } from './support/tree.ts';

const GOLDEN = fileURLToPath(new URL('golden', import.meta.url));
const updating = process.env.UPDATE_GOLDEN === '1';
const filters = process.argv.slice(2);
const names = allCases();

for (const name of names.filter((one) => filters.length === 0 || filters.some((text) => one.includes(text)))) {
  const tree = await writeCase(name);
  const { report, replayed } = await reportAndReplay(builtInChecks, tree);
  const [path, text] = [`${GOLDEN}/${name}.txt`, goldenText(name, report)];
  if (updating) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  t.same(shortfalls(tree.expect, report.checks), [], `${name}: verdict ${tree.expect.verdict}`);
  t.equal(text, existsSync(path) ? readFileSync(path, 'utf8') : '', `${name}: as its golden report (npm run golden)`);
  t.same(statuses(replayed.checks), statuses(report.checks), `${name}: the same through a snapshot`);
}

const orphans = readdirSync(GOLDEN, { recursive: true }).filter(
  (file) => file.endsWith('.txt') && !names.includes(file.slice(0, -'.txt'.length)),
);
if (updating) for (const file of orphans.splice(0)) rmSync(`${GOLDEN}/${file}`);
t.same(orphans, [], 'each golden report has a case');
