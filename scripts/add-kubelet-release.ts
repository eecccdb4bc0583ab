// Brings the tables in src/facts/kubelet/tables up to a release, from that release's own files. See docs/upgrades.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { execaSync } from 'execa';
import { FIELDS } from '../src/facts/kubelet/tables/fields.ts';
import { FLAGS } from '../src/facts/kubelet/tables/flags.ts';
import { GATES } from '../src/facts/kubelet/tables/gates.ts';
import { NEWEST_RELEASE } from '../src/facts/kubelet/tables/releases.ts';
import { messageOf } from '../src/model/errors.ts';
import { type Changes, literal, versionOf, withRows } from './kubelet-tables/changes.ts';
import { fieldChanges } from './kubelet-tables/published-fields.ts';
import { flagChanges } from './kubelet-tables/published-flags.ts';
import { gateChanges } from './kubelet-tables/published-gates.ts';

const TABLES = join(import.meta.dirname, '../src/facts/kubelet/tables');
const COMPARISONS: Readonly<Record<string, (text: string, release: string) => Changes<object>>> = {
  gates: (text, release) => gateChanges(GATES, text, release),
  flags: (text, release) => flagChanges(FLAGS, text, release),
  fields: (text, release) => fieldChanges(FIELDS, text, release),
};

function edit(table: string, change: (source: string) => string): void {
  const path = join(TABLES, `${table}.ts`);
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

function addRelease(release: string, options: Record<string, string | undefined>): void {
  const ahead = versionOf(release).minor - versionOf(NEWEST_RELEASE).minor;
  const compared = Object.entries(COMPARISONS).flatMap(([table, compare]) => {
    const path = options[table];
    return path ? { table, ...compare(readFileSync(path, 'utf8'), release) } : [];
  });
  if (compared.length === 0) throw new Error('give at least one of --gates, --flags and --fields');
  if (!options.dryRun && ahead !== 0 && ahead !== 1)
    throw new Error(
      `the tables end at ${NEWEST_RELEASE}, so only that release or the next can be written. Use --dry-run`,
    );
  for (const { table, rows, questions } of compared) {
    console.log(`${table}: ${rows.size} rows change`);
    for (const [name, row] of rows) console.log(`  ${name}: ${literal(row)}`);
    for (const question of questions) console.log(`  to settle by hand: ${question}`);
    if (!options.dryRun) edit(table, (source) => withRows(source, rows));
  }
  if (options.dryRun) return;
  if (compared.length === Object.keys(COMPARISONS).length)
    edit('releases', (source) => source.replace(/(?<=NEWEST_RELEASE = ')[\d.]+/, release));
  else if (ahead === 1) console.log(`NEWEST_RELEASE stays ${NEWEST_RELEASE} until all three files are given`);
  execaSync('biome', ['format', '--write', TABLES], { preferLocal: true });
}

const command = new Command('npm run kubelet-release --')
  .argument('<release>', 'such as 1.38')
  .option('--gates <file>', "upstream's versioned_feature_list.yaml")
  .option('--flags <file>', 'what kubelet --help prints')
  .option('--fields <file>', 'config/v1beta1/types.go of k8s.io/kubelet')
  .option('--dry-run', 'only print the differences')
  .action(addRelease);
try {
  command.parse();
} catch (error) {
  command.error(messageOf(error), { exitCode: 2 });
}
