import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { FAULTS } from './faults.ts';
import { describeTrial, isNamed, type Trial, tryFaults } from './trial.ts';

const options = new Command('measure')
  .description('Makes each fault in a real cluster. Says whether the agent names its cause, and whether the fix works.')
  .option('--only <pattern>', 'faults whose name matches', (pattern) => new RegExp(pattern), /./)
  .option('--keep <directory>', "write each fault's reports and journal there")
  .parse()
  .opts<{ only: RegExp; keep?: string }>();

const trials: Trial[] = [];
for await (const trial of tryFaults(FAULTS.filter(({ name }) => options.only.test(name)))) {
  trials.push(trial);
  console.log(describeTrial(trial));
  if (!options.keep) continue;
  await mkdir(options.keep, { recursive: true });
  await writeFile(join(options.keep, `${trial.fault.name}.json`), JSON.stringify(trial.reports, null, 2));
  await writeFile(join(options.keep, `${trial.fault.name}.log`), trial.journal);
}

const named = trials.filter(isNamed);
const tried = trials.filter(({ fix }) => fix !== 'no commands');
const working = tried.filter(({ fix }) => fix === 'works');
console.log(
  `\n${named.length} of ${trials.length} causes named, ${named.filter(({ before }) => before).length} of them beforehand.`,
);
console.log(`${working.length} of ${tried.length} fixes with commands work.`);
process.exitCode = named.length === trials.length && working.length === tried.length ? 0 : 1;
