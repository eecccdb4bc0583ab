import { spawnSync } from 'node:child_process';
import { PROJECT } from '../bundle.ts';

export const BINARY = `${PROJECT}dist/kubelet-preflight`;

export interface Figures {
  ms: number;
  mebibytes: number;
  /** Of all its threads and children. */
  processorMs?: number;
}

export type Row = readonly [label: string, figures: Figures];

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** Runs the commands in turns, so that a busy moment of the machine hits all of them alike. */
export function sideBySide(commands: Readonly<Record<string, readonly string[]>>, rounds: number): Row[] {
  const entries = Object.entries(commands).map(([label, argv]) => ({ label, argv, times: [] as number[] }));
  for (let round = 0; round < rounds; round += 1) {
    for (const { argv, times } of entries) {
      const started = performance.now();
      runOnce(argv);
      times.push(performance.now() - started);
    }
  }
  const peak = (argv: readonly string[]): number =>
    Number(
      runOnce(['/usr/bin/time', '-f', '%M', ...argv])
        .trim()
        .split('\n')
        .at(-1),
    ) / 1024;
  return entries.map(({ label, argv, times }) => [label, { ms: median(times), mebibytes: peak(argv) }]);
}

/** The environment is empty, as NODE_OPTIONS and NODE_EXTRA_CA_CERTS would slow each start. */
function runOnce([program = '', ...args]: readonly string[]): string {
  const { status, stderr, error } = spawnSync(program, args, {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return stderr;
}

/** A Markdown table, with each time as a multiple of the first. */
export function printTable(title: string, rows: readonly Row[]): void {
  const first = rows[0]?.[1];
  if (!first) return;
  const heads = ['', 'Wall time', 'Ratio', ...(first.processorMs ? ['Processor time'] : []), 'Peak memory'];
  const cells = rows.map(([label, { ms, mebibytes, processorMs }]) => [
    label,
    `${ms.toFixed(0)} ms`,
    (ms / first.ms).toFixed(2),
    ...(processorMs ? [`${processorMs.toFixed(0)} ms`] : []),
    `${mebibytes.toFixed(0)} MiB`,
  ]);
  const lines = [heads, heads.map(() => '---'), ...cells].map((line) => `| ${line.join(' | ')} |`);
  console.log(`\n${title}\n\n${lines.join('\n')}`);
}
