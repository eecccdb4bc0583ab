const STEPS = 10;

/**
 * Calls `giveUp` after `ms` of listening, or when `signal` aborts. Time in which this process was busy counts for one
 * step at most: an answer that waits unread is not silence. Returns the function that calls it off.
 */
export function afterListening(ms: number, signal: AbortSignal, giveUp: () => void): () => void {
  let steps = 0;
  const timer = setInterval(() => {
    steps += 1;
    if (steps >= STEPS) giveUp();
  }, ms / STEPS);
  signal.addEventListener('abort', giveUp);
  return () => {
    clearInterval(timer);
    signal.removeEventListener('abort', giveUp);
  };
}
