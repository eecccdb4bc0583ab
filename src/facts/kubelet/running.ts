import { bothClocks } from '../../host/probes/monotonic-clock.ts';
import type { KubeletActivity } from '../../model/report.ts';
import { type Fact, factFamily } from '../fact.ts';
import { type UnitState, unitState } from '../systemd/state.ts';
import { kubeletInstalled, kubeletUnit } from './launch.ts';

export interface Run extends UnitState {
  /** When the main process started and for how long it has run, in milliseconds. Absent if none runs. */
  since?: { time: number; age: number };
}

export const runOf = factFamily(async ({ host, get }, unit): Promise<Run> => {
  const state = await get(unitState(unit));
  if (state.mainPid === 0) return state;
  const { wall, monotonic } = await host.probe(bothClocks, undefined);
  const age = monotonic - state.startedAfterBoot / 1000;
  return { ...state, since: { time: wall - age, age } };
});

/** A kubelet that is going to exit at start nearly always does so within this time. */
export const SETTLING_MS = 30_000;

/** Whether the kubelet itself ended badly, rather than a command before it, such as the gate's. */
export function hasCrashed({ mainPid, exitStatus, result, active }: Run): boolean {
  return mainPid === 0 && exitStatus !== 0 && result !== 'success' && active !== 'inactive';
}

/** Undefined for a kubelet that systemd restarted a moment ago, which may go either way. */
export const kubeletActivity: Fact<KubeletActivity | undefined> = async ({ get }) => {
  await get(kubeletInstalled);
  const run = await get(runOf(await get(kubeletUnit)));
  if (!run.since) return hasCrashed(run) ? 'failing' : 'stopped';
  return run.restarts === 0 || run.since.age > SETTLING_MS ? 'running' : undefined;
};
