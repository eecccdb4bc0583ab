import { setTimeout as sleep } from 'node:timers/promises';
import type { Guest } from '../harness/index.ts';

const PERIOD_MS = 500;

export interface Watched {
  looks: number;
  /** Each different failure that any report had. */
  failures: string[];
}

/** Asks the agent each half second, or as soon as it has answered, from before `act` until after it. */
export async function watching(guest: Guest, act: () => Promise<unknown>): Promise<Watched> {
  const failures = new Set<string>();
  let looks = 0;
  const look = async (): Promise<void> => {
    const [{ checks }] = await Promise.all([guest.report(), sleep(PERIOD_MS)]);
    looks += 1;
    for (const { id, findings } of checks) {
      for (const { status, message } of findings) if (status === 'fail') failures.add(`${id}: ${message}`);
    }
  };
  let isOver = false;
  const keepLooking = async (): Promise<void> => {
    while (!isOver) await look();
  };
  await Promise.all([
    keepLooking(),
    act().finally(() => {
      isOver = true;
    }),
  ]);
  await look();
  return { looks, failures: [...failures] };
}
