import type { Clock } from './attempts.ts';
import type { KubeletUnit } from './kubelet-unit.ts';
import { NEXT_TRY_MS, type Start } from './start.ts';
import type { GateState } from './state.ts';

/** A held kubelet with the usual RestartSec=10 tries again sooner, by itself. */
const RETRY_MS = 11_000;
/** A kubelet that has run for this long has not exited at start. */
const STAYED_UP_MS = 20_000;
/** A start that waits this long for other units gets a report meanwhile, and more as the wait goes on. */
const LONG_WAIT_MS = 60_000;
const WAIT_GROWTH = 1.6;

export interface Watcher extends Clock {
  state: Pick<GateState, 'start' | 'putStart' | 'exited'>;
  kubelet(): Promise<KubeletUnit>;
  restartKubelet(): Promise<void>;
  /** Has the gate's unit make a new report. */
  runGate(): Promise<void>;
  /** Logs the notice in the kubelet's name: between restarts, `systemctl status` shows nothing older. */
  repeatNotice(): Promise<void>;
}

/** Follows the kubelet's start until nothing is left to do about it. */
export async function watch(watcher: Watcher): Promise<void> {
  const { state, now, sleep, signal } = watcher;
  const began = now();
  let reportAfter = LONG_WAIT_MS;
  let repeatedFor: string | undefined;
  while (!signal.aborted) {
    const { phase, invocation } = await watcher.kubelet();
    const recorded = state.start;
    const start = recorded?.invocation === invocation ? recorded : undefined;
    if (phase === 'queued' && now() - began >= reportAfter) {
      reportAfter = (now() - began) * WAIT_GROWTH;
      await watcher.runGate();
    } else if (phase === 'queued' || phase === 'preparing') {
      // Nothing is decided yet.
    } else if (!start || phase === 'stopped') {
      // The start failed before it reached the gate, or a later drop-in has taken the gate out.
      await watcher.runGate();
      if (phase === 'down') await watcher.repeatNotice();
      return;
    } else if (phase === 'up') {
      if (await followRunning(watcher, start)) return;
    } else {
      if (repeatedFor !== invocation) await watcher.repeatNotice();
      repeatedFor = invocation;
      if (await followFailed(watcher, start)) return;
    }
    await sleep(now() - began < 5000 ? 250 : 1000);
  }
}

/** Returns whether all is done. */
async function followRunning(watcher: Watcher, start: Start): Promise<boolean> {
  if (start.action === 'held') return reportAnew(watcher, { ...start, action: 'not-asked' });
  if (start.hurried) await reportAnew(watcher, start);
  else if (start.predictedExits.length === 0) return true;
  else if (watcher.now() - start.at >= STAYED_UP_MS) return reportAnew(watcher, { ...start, stayedUp: true });
  return false;
}

/** Returns whether all is done. */
async function followFailed(watcher: Watcher, start: Start): Promise<boolean> {
  const { state, now } = watcher;
  if (start.action === 'held') {
    if (now() < Math.min(start.at + RETRY_MS, start.heldUntil ?? Number.POSITIVE_INFINITY)) return false;
  } else if (start.action !== 'trying' || !state.exited || now() >= start.at + NEXT_TRY_MS) {
    return start.hurried ? reportAnew(watcher, start) : true;
  }
  // Either the hold is due for another look, or the kubelet has just failed as predicted, and the next start is held.
  // Without its id, this start is not followed twice should the next never get one of its own.
  state.putStart({ ...start, invocation: '' });
  await watcher.restartKubelet();
  return true;
}

async function reportAnew({ state, runGate }: Watcher, start: Start): Promise<true> {
  state.putStart({ ...start, hurried: false });
  await runGate();
  return true;
}
