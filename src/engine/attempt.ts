import { setMaxListeners } from 'node:events';
import { type FactContext, factContext, type Host } from '../facts/fact.ts';
import { firstQuestions } from '../facts/node/first-questions.ts';
import { type WatchedHost, watched } from '../fix/watched.ts';
import type { Settings } from '../model/settings.ts';

/** One look at a host, which remembers its answers until it ends. */
export interface Attempt {
  host: WatchedHost;
  context: FactContext;
  /** Stops the programs and calls that are still under way. */
  end(): void;
}

/** On a live host the slow questions of a full check are under way when this returns. */
export async function beginAttempt(openHost: (ended: AbortSignal) => Host, settings: Settings): Promise<Attempt> {
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const host = watched(openHost(ending.signal));
  const context = factContext(host, settings);
  if (host.live && settings.only.length === 0 && settings.installConfig === undefined) {
    context.get(firstQuestions).catch(() => undefined);
    // One turn of the event loop gets the programs going before anything else takes the processor.
    await new Promise(setImmediate);
    context.get((await import('../facts/node/head-start.ts')).headStart).catch(() => undefined);
  }
  return { host, context, end: () => ending.abort() };
}
