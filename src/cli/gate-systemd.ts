import { uptime } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Clock } from '../gate/attempts.ts';
import { KUBELET_PROPERTIES, type KubeletUnit, kubeletUnit } from '../gate/kubelet-unit.ts';
import type { GateState } from '../gate/state.ts';
import type { Watcher } from '../gate/watch.ts';
import { runProgram } from '../host/run-program.ts';
import { GATE_UNIT, RETRY_UNIT } from '../provision/layout.ts';

const KUBELET = 'kubelet.service';
const SYSTEMCTL_MS = 30_000;

/** What the gate asks of this machine's systemd. Nothing here throws: a kubelet that cannot be seen is not held. */
export interface Systemd {
  kubelet(): Promise<KubeletUnit>;
  /** Whether a held kubelet will be started again. */
  isWatching(): Promise<boolean>;
  startWatching(): Promise<unknown>;
  /** So that holds do not use up the kubelet's start limit. */
  forgetFailures(): Promise<unknown>;
}

async function systemctl(signal: AbortSignal, ...args: string[]): Promise<string> {
  return (await runProgram({ program: 'systemctl', args, timeoutMs: SYSTEMCTL_MS }, signal)).stdout;
}

export function liveSystemd(signal: AbortSignal): Systemd {
  return {
    kubelet: async () => kubeletUnit(await systemctl(signal, 'show', `--property=${KUBELET_PROPERTIES}`, KUBELET)),
    isWatching: async () => (await systemctl(signal, 'is-active', RETRY_UNIT)).trim() === 'active',
    startWatching: () => systemctl(signal, '--no-block', 'start', RETRY_UNIT),
    forgetFailures: () => systemctl(signal, 'reset-failed', KUBELET),
  };
}

export function clockUntil(signal: AbortSignal): Clock {
  return { signal, now: () => uptime() * 1000, sleep: (ms) => sleep(ms, undefined, { signal }).catch(() => undefined) };
}

export function liveWatcher(state: GateState, signal: AbortSignal): Watcher {
  const { kubelet, forgetFailures } = liveSystemd(signal);
  return {
    ...clockUntil(signal),
    state,
    kubelet,
    async restartKubelet() {
      await forgetFailures();
      await systemctl(signal, '--no-block', 'restart', KUBELET);
    },
    async runGate() {
      await systemctl(signal, 'start', GATE_UNIT);
    },
    async repeatNotice() {
      const message = state.notice;
      if (!message) return;
      const fields = [`OBJECT_SYSTEMD_UNIT=${KUBELET}`, 'SYSLOG_IDENTIFIER=preflight', 'PRIORITY=5'];
      state.put('entry', `${fields.join('\n')}\nMESSAGE=${message}\n`);
      await runProgram({ program: 'logger', args: [`--journald=${state.path('entry')}`] }, signal);
    },
  };
}
