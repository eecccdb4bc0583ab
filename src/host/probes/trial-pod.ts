import { once } from 'node:events';
import { messageOf } from '../../model/errors.ts';
import { withoutQueries } from '../../model/image-errors.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { beforeExit, cleanupsDone } from '../cleanups.ts';
import type { Probe } from '../host.ts';
import { type Call, criVersion, grpcClient, Refusal } from './cri/client.ts';
import { type CgroupDriver, runningSettings } from './cri/runtime-settings.ts';
import { podCgroup, removeTrialCgroups, rootExists } from './cri/trial-cgroups.ts';
import { removeTrialLogs } from './cri/trial-logs.ts';
import { type PodResult, removePods, startPod } from './cri/trial-steps.ts';
import { newTrialUid } from './cri/trial-uid.ts';

export interface TrialRequest {
  socket: string;
  timeoutMs: number;
  /** The kubelet's own driver, where it is known. Otherwise the pod gets the runtime's, and provokes no refusal. */
  driver?: CgroupDriver;
  /** The kubelet prefers the driver that the runtime reports. */
  asksRuntime: boolean;
  /** The levels of the kubelet's cgroupRoot. Absent if it gives pods no cgroup. */
  cgroupRoot?: string[];
  /** The sandbox image by the runtime's files. */
  image?: string;
  kubeletRuns: boolean;
}

export type TrialAnswer = (PodResult | { outcome: 'timed-out' }) & {
  /** The kubelet's driver, and the one that the running runtime says it uses. */
  drivers?: { kubelet: CgroupDriver; runtime: CgroupDriver };
  /** Why the pod may still be there. */
  notRemoved?: string;
};

/** A call that is cancelled half way can leak a shim, so after an interruption it gets this long to finish. */
const FINISH_MS = 3000;
const REMOVE_MS = 5000;
const PAUSE_MS = 100;
/** A kubelet stops sandboxes that it does not know every two seconds, and can hardly hit this many in a row. */
const TRIES_BESIDE_KUBELET = 3;
const WORDS_LENGTH = 2000;

/** Runs one pod through CRI, and removes it. The only probe that changes the host. */
export const trialPod: Probe<TrialRequest, TrialAnswer> = {
  id: 'trial-pod',
  async run(request, signal) {
    // A trial that outlasted its attempt would take this one's pod for its own.
    await cleanupsDone();
    signal.throwIfAborted();
    return beforeExit(runTrial(request, signal));
  },
};

async function runTrial(request: TrialRequest, stop: AbortSignal): Promise<TrialAnswer> {
  const socket = (await import('node:net')).connect(request.socket).on('error', () => undefined);
  const cancel = new AbortController();
  const timers = [setTimeout(() => cancel.abort(), request.timeoutMs)];
  const hurry = (): void => void timers.push(setTimeout(() => cancel.abort(), FINISH_MS));
  stop.addEventListener('abort', hurry);
  const learnt: Pick<TrialAnswer, 'drivers' | 'notRemoved'> = {};
  let call: Call | undefined;
  let result: TrialAnswer;
  try {
    await once(socket, 'connect', { signal: cancel.signal });
    call = await whenStarted(await grpcClient(socket), cancel.signal);
    const running = await runningSettings(call, cancel.signal);
    const kubelet = (request.asksRuntime ? running.reportedDriver : undefined) ?? request.driver;
    if (kubelet && running.driver) learnt.drivers = { kubelet, runtime: running.driver };
    const pod = { driver: kubelet ?? running.driver, image: running.sandboxImage || request.image };
    result = await tryPod(call, request, pod, stop, cancel.signal);
  } catch (error) {
    result = cancel.signal.aborted ? { outcome: 'timed-out' } : { outcome: 'not-made', reason: safe(messageOf(error)) };
  }
  stop.removeEventListener('abort', hurry);
  for (const timer of timers) clearTimeout(timer);
  if (call) learnt.notRemoved = await remove(call, request);
  socket.destroy();
  return { ...result, ...learnt };
}

/** containerd tells systemd that it is ready before it has restored its containers, and refuses calls until then. */
async function whenStarted(grpc: Call, cancel: AbortSignal): Promise<Call> {
  const cri = await whileRefused(/not initialized/, () => criVersion(grpc, cancel), cancel);
  if (!cri) throw new Error('it does not serve CRI');
  return cri.call;
}

async function whileRefused<T>(words: RegExp, work: () => Promise<T>, cancel: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Refusal && words.test(error.message))) throw error;
      await (await import('node:timers/promises')).setTimeout(PAUSE_MS, undefined, { signal: cancel });
    }
  }
}

async function tryPod(
  call: Call,
  { cgroupRoot, kubeletRuns }: TrialRequest,
  { driver, image }: { driver?: CgroupDriver; image?: string },
  stop: AbortSignal,
  cancel: AbortSignal,
): Promise<TrialAnswer> {
  if (cgroupRoot && !driver) return { outcome: 'not-made', reason: 'the cgroup driver is not known' };
  if (cgroupRoot && driver && !rootExists(driver, cgroupRoot))
    return { outcome: 'not-made', reason: "the kubelet's cgroupRoot does not exist yet" };
  for (let tries = 1; ; tries += 1) {
    const uid = newTrialUid();
    const cgroupParent = cgroupRoot && driver ? podCgroup(driver, cgroupRoot, uid, kubeletRuns) : '';
    const result = await startPod(call, { uid, cgroupParent, image }, stop, cancel);
    if (result.outcome !== 'refused') return result;
    if (/context (?:deadline exceeded|canceled)/.test(result.words)) return { outcome: 'timed-out' };
    // A kubelet may have started since we looked, so no refusal of a container is believed at once.
    if (result.call !== 'RunPodSandbox' && tries < (kubeletRuns ? TRIES_BESIDE_KUBELET : 2)) continue;
    if (result.sandboxEnded && kubeletRuns)
      return { outcome: 'not-made', reason: 'the kubelet stopped its sandbox each time' };
    return { ...result, words: safe(result.words) };
  }
}

/** Gives the reason if it could not. */
async function remove(call: Call, { cgroupRoot, kubeletRuns }: TrialRequest): Promise<string | undefined> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), REMOVE_MS);
  try {
    // A call that was cancelled may still be at work on the container, and so may a kubelet.
    await whileRefused(/in (?:starting|removing) state/, () => removePods(call, limit.signal), limit.signal);
    removeTrialLogs();
    if (cgroupRoot) await removeTrialCgroups(cgroupRoot, kubeletRuns, limit.signal);
    return undefined;
  } catch (error) {
    return limit.signal.aborted ? 'it did not answer in time' : safe(messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

/** Redacted before it is cut, since half a secret would no longer be recognised. */
function safe(words: string): string {
  return clipped(redact(withoutQueries(words.trim())), WORDS_LENGTH);
}
