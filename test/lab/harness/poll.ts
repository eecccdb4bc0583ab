import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is truthy, and gives it. Gives undefined once the time is up. */
export async function poll<T>(seconds: number, ask: () => T | Promise<T>): Promise<T | undefined> {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const asked = performance.now();
    const answer = await ask();
    if (answer) return answer;
    if (performance.now() > deadline) return undefined;
    // In the VM a question is costly, and must not starve what it waits for.
    await sleep(Math.min(Math.max(200, performance.now() - asked), 3000));
  }
}
