import { AGENT, type Guest, type KubeletVersion } from '../harness/index.ts';
import type { Change } from './changes.ts';
import { apply, CONTAINER_TIMES, inNewContainer, observe, startRuntime, type Verdict } from './trial.ts';

const PROMISED_SECONDS = 30;

/** What a change does to a node whose gate is in enforce mode. */
export interface GatedTrial {
  change: Change;
  kubelet: KubeletVersion;
  gated: Verdict;
  /** Whether the gate refused a start. */
  held: boolean;
  /** From the request to the start of the kubelet's program, on a node that runs. */
  seconds?: number;
  /** The same change on a node without the gate. It is only tried if the gated one stops. */
  ungated?: Verdict;
}

export async function tryGated(change: Change, kubelet: KubeletVersion): Promise<GatedTrial> {
  const start = async (guest: Guest): Promise<Verdict> => {
    await apply(guest, change);
    await startRuntime(guest);
    await guest.run(`python3 -c 'import time; print(time.monotonic())' > /run/asked`);
    return observe(guest, CONTAINER_TIMES);
  };
  const trial = await inNewContainer({ kubelet }, async (guest): Promise<GatedTrial> => {
    await guest.run(`${AGENT} install --mode enforce`);
    const gated = await start(guest);
    const held = await guest.succeeds('journalctl --unit kubelet-preflight | grep "is held"');
    if (!gated.runs) return { change, kubelet, gated, held };
    await guest.until('test -s /run/kubelet-preflight/report.json');
    const started = await guest.run('systemctl show --property=ExecMainStartTimestampMonotonic --value kubelet');
    return { change, kubelet, gated, held, seconds: Number(started) / 1e6 - Number(await guest.run('cat /run/asked')) };
  });
  return trial.gated.runs ? trial : { ...trial, ungated: await inNewContainer({ kubelet }, start) };
}

export function isKeptDown({ ungated, seconds = 0 }: GatedTrial): boolean {
  return ungated?.runs === true || seconds > PROMISED_SECONDS;
}

export function describeGated(trial: GatedTrial): string {
  const { change, kubelet, gated, held, seconds } = trial;
  const fate = gated.runs ? `runs after ${seconds?.toFixed(1)} s` : `stops, ${held ? 'held' : 'not held'}`;
  return isKeptDown(trial)
    ? `KEPT DOWN: ${change.name} [${kubelet}]\n  node: ${gated.runs ? fate : gated.reason}`
    : `${fate}: ${change.name} [${kubelet}]`;
}

export function gatedTotals(trials: readonly GatedTrial[]): string {
  const working = trials.filter(({ gated, ungated }) => gated.runs || ungated?.runs);
  const broken = trials.filter((trial) => !working.includes(trial));
  const longest = Math.max(0, ...working.map(({ seconds = 0 }) => seconds));
  return [
    `${working.length} working nodes: ${trials.filter(isKeptDown).length} kept down, and the longest wait was ${longest.toFixed(1)} s`,
    `${broken.length} broken nodes: ${broken.filter(({ held }) => held).length} held`,
  ].join('\n');
}
