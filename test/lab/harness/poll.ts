import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and gives it. Gives undefined once the time is up. */
export async function poll<T>(seconds: number, ask: () => T | Promise<T>): Promise<T | undefined> {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (performance.now() > deadline) return undefined;
    await sleep(200);
  }
}
