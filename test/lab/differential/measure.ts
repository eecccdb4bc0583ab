import { writeFile } from 'node:fs/promises';
import { Command, Option } from 'commander';
import pLimit from 'p-limit';
import { DEFAULT_KUBELET, KUBELET_VERSIONS, type KubeletVersion } from '../harness/index.ts';
import { type Change, containerChanges, vmChanges } from './changes.ts';
import { describeGated, gatedTotals, isKeptDown, tryGated } from './gated.ts';
import { AGENT_MOMENTS, describeTrial, type Judge, meetsRequirements, score } from './score.ts';
import { type Trial, tryInContainer, tryInVm } from './trial.ts';

interface Options {
  only: RegExp;
  kubelet: KubeletVersion[];
  jobs: number;
  vm: boolean;
  kubeadm: boolean;
  enforce?: boolean;
  json?: string;
}

const options = new Command('measure')
  .description("Applies each change to a real node, and compares the agent's prediction with what happens.")
  .option('--only <pattern>', 'changes whose "area/name" matches', (pattern) => new RegExp(pattern), /./)
  .addOption(new Option('--kubelet <version...>').choices(KUBELET_VERSIONS).default(KUBELET_VERSIONS))
  .option('--jobs <count>', 'containers at once', Number, 4)
  .option('--no-vm', 'leave out the changes that need the VM')
  .option('--no-kubeadm', "leave out kubeadm's preflight")
  .option('--enforce', 'instead, install the gate in enforce mode, and see that it keeps no working container down')
  .option('--json <file>', 'also write every trial there')
  .parse()
  .opts<Options>();

const selected = ({ area, name }: Change): boolean => options.only.test(`${area}/${name}`);
const trials: Trial[] = [];

function record(trial: Trial): void {
  trials.push(trial);
  console.log(describeTrial(trial));
}

function row(label: string, rows: Trial[], judge: Judge): string[] {
  const { trials, harmless, falseFails, misses, agreement } = score(rows, judge);
  const caught = `${trials - harmless - misses} of ${trials - harmless}`;
  const cells = [label, trials, caught, `${falseFails} of ${harmless}`, `${(agreement * 100).toFixed(1)}%`];
  return trials === 0 ? [] : [`| ${cells.join(' | ')} |`];
}

const limit = pLimit(options.jobs);

async function measurePredictions(): Promise<boolean> {
  const runs = options.kubelet.flatMap((kubelet) => {
    const withKubeadm = options.kubeadm && kubelet === DEFAULT_KUBELET;
    return containerChanges.filter(selected).map((change) => limit(tryInContainer, change, kubelet, withKubeadm));
  });
  await Promise.all(runs.map(async (run) => record(await run)));
  if (options.vm && vmChanges.some(selected)) {
    for await (const trial of tryInVm(vmChanges.filter(selected), DEFAULT_KUBELET, options.kubeadm)) record(trial);
  }
  if (options.json) await writeFile(options.json, JSON.stringify(trials, null, 2));

  const shared = trials.filter((trial) => trial.kubeadm);
  const table = [
    '| Checker | Trials | Faults caught | False fails | Agreement |',
    '| --- | --- | --- | --- | --- |',
    ...AGENT_MOMENTS.flatMap((moment) => row(`agent, ${moment}`, trials, moment)),
    ...row("agent, gate, on kubeadm's trials", shared, 'gate'),
    ...row('kubeadm preflight', shared, 'kubeadm'),
  ];
  console.log(`\n${table.join('\n')}`);
  return meetsRequirements(trials);
}

async function measureGate(): Promise<boolean> {
  const runs = options.kubelet.flatMap((kubelet) =>
    containerChanges.filter(selected).map(async (change) => {
      const trial = await limit(tryGated, change, kubelet);
      console.log(describeGated(trial));
      return trial;
    }),
  );
  const gated = await Promise.all(runs);
  if (options.json) await writeFile(options.json, JSON.stringify(gated, null, 2));
  console.log(`\n${gatedTotals(gated)}`);
  return !gated.some(isKeptDown);
}

process.exitCode = (await (options.enforce ? measureGate() : measurePredictions())) ? 0 : 1;
