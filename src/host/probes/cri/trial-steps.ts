import { type Call, GRPC, hasStatus, Refusal } from './client.ts';
import { type Fields, mapEntries } from './protobuf.ts';
import { unlessRefused, verboseInfo } from './runtime-settings.ts';
import { logDirectory } from './trial-logs.ts';
import { isOursToRemove } from './trial-uid.ts';

// The field numbers are those of k8s.io/cri-api, and are the same in v1 and v1alpha2.

const NAME = 'trial';
/** No namespace of a cluster has a dot, so no real pod can pass for a trial. */
const NAMESPACE = 'kubelet-preflight.trial';
const SELECTOR = { 'io.kubernetes.pod.namespace': NAMESPACE };
/** The node's network, and a process namespace for each container. */
const NAMESPACES: Fields = { 1: 2, 2: 1 };
const RUNTIME_DEFAULT: Fields = {};
/** The processor shares and the OOM score of a pod that asks for no resources. */
const BEST_EFFORT: Fields = { 3: 2, 5: 1000 };
/** Some of the paths that the kubelet masks, and makes read-only. With them runc refuses to share the host's mounts. */
const CONFINED: Fields = { 3: NAMESPACES, 13: ['/proc/kcore', '/proc/keys'], 14: ['/proc/sys', '/proc/sysrq-trigger'] };
const SANDBOX_READY = 0;

export interface Pod {
  uid: string;
  cgroupParent: string;
  /** For a runtime that does not say which image its sandbox runs. */
  image?: string;
}

export type PodResult =
  | { outcome: 'ran' }
  /** `sandboxEnded`: it was no longer running by then, which a kubelet may have seen to. */
  | { outcome: 'refused'; call: string; words: string; sandboxEnded: boolean }
  | { outcome: 'not-made'; reason: string };

/** Starts a sandbox, and in it a container of the same image. `stop` lets the call under way finish; `cancel` does not. */
export async function startPod(call: Call, pod: Pod, stop: AbortSignal, cancel: AbortSignal): Promise<PodResult> {
  const labels = { ...SELECTOR, 'io.kubernetes.pod.name': NAME, 'io.kubernetes.pod.uid': pod.uid };
  const sandboxConfig: Fields = {
    1: { 1: NAME, 2: pod.uid, 3: NAMESPACE },
    3: logDirectory(pod.uid),
    6: mapEntries(labels),
    8: { 1: pod.cgroupParent, 2: { 1: NAMESPACES, 9: RUNTIME_DEFAULT } },
  };
  let [current, sandbox] = ['', ''];
  const step: Call = (method, request) => {
    stop.throwIfAborted();
    current = method;
    return call(method, request, cancel);
  };
  try {
    sandbox = (await step('RunPodSandbox', { 1: sandboxConfig })).text(1);
    const status = await unlessRefused(step('PodSandboxStatus', { 1: sandbox, 2: true }));
    const image = verboseInfo<{ image: string }>(status, 'info').image || pod.image;
    if (!image) return { outcome: 'not-made', reason: 'it started a sandbox, but does not name its image' };
    const config: Fields = {
      1: { 1: NAME },
      2: { 1: image, 18: image },
      9: mapEntries({ ...labels, 'io.kubernetes.container.name': NAME }),
      11: `${NAME}.log`,
      15: { 1: BEST_EFFORT, 2: CONFINED },
    };
    const container = (await step('CreateContainer', { 1: sandbox, 2: config, 3: sandboxConfig })).text(1);
    await step('StartContainer', { 1: container });
    // With no time to end by itself, which CRI-O would otherwise give it.
    await unlessRefused(call('StopContainer', { 1: container }, cancel));
    return { outcome: 'ran' };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const status = sandbox && (await unlessRefused(call('PodSandboxStatus', { 1: sandbox }, cancel)));
    const sandboxEnded = status !== '' && status?.message(1).number(3) !== SANDBOX_READY;
    return { outcome: 'refused', call: current, words: error.message, sandboxEnded };
  }
}

/** Removes this process's sandboxes, with their containers, and those of runs that were killed. */
export async function removePods(call: Call, signal: AbortSignal): Promise<void> {
  const listed = await call('ListPodSandbox', { 1: { 3: mapEntries(SELECTOR) } }, signal);
  const removals = listed
    .messages(1)
    .filter((sandbox) => sandbox.message(2).text(3) === NAMESPACE && isOursToRemove(sandbox.message(2).text(2)))
    .map(async (sandbox) => {
      const request = { 1: sandbox.text(1) };
      await unlessRefused(call('StopPodSandbox', request, signal));
      await call('RemovePodSandbox', request, signal);
    });
  for (const removal of await Promise.allSettled(removals)) {
    if (removal.status === 'rejected' && !hasStatus(removal.reason, GRPC.notFound)) throw removal.reason;
  }
}
