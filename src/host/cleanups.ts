const pending = new Set<Promise<unknown>>();

/** For work that must undo what it did to the host, even if the run is over. It has to end by itself. */
export function beforeExit<T>(work: Promise<T>): Promise<T> {
  pending.add(work);
  return work.finally(() => pending.delete(work));
}

export async function cleanupsDone(): Promise<void> {
  await Promise.allSettled(pending);
}
