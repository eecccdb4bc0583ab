import { type TrialAnswer, type TrialRequest, trialPod } from '../../host/probes/trial-pod.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import { type Fact, factContext, optional } from '../fact.ts';
import { kubeletActivity } from '../kubelet/running.ts';
import { loadableSettings } from '../kubelet/settings.ts';
import { identity } from '../node/identity.ts';
import { drivers } from '../runtime/drivers.ts';
import { RUNTIMES } from '../runtime/index.ts';
import { runtimeNow } from '../runtime/now.ts';
import type { ChosenRuntime } from '../runtime/selection.ts';
import { runsOnSameFiles } from './same-files.ts';

export interface Trial extends Pick<ChosenRuntime, 'unit' | 'socket'> {
  title: string;
  answer: TrialAnswer;
  timeoutMs: number;
  /** Whether the kubelet gives pods a cgroup, without which its driver has no effect on them. */
  givesCgroup: boolean;
  /** Whether the runtime that was tried is the one that the other checks judge. Undefined where that cannot be told. */
  onSameFiles?: boolean;
}

/** The rest of a check's time is for learning how to ask, and for removing the pod. */
const SHARE_OF_TIME = 0.6;

/** What the runtime did with a pod such as this kubelet would give it. */
export const trial: Fact<Trial> = async (context) => {
  const { host, settings } = context;
  if (!settings.trial) throw new NotApplicable('needs --trial');
  // First, or the trial's own pod would count as one that is running.
  await context.get(identity);
  // A witness that went by assumed versions would only repeat the assumption.
  const isAssumed = Object.keys(settings.assume).length > 0;
  const { get } = isAssumed ? factContext(host, { ...settings, assume: {} }) : context;
  const { kind, unit, socket, answer: health } = await get(runtimeNow);
  const { title, sandboxImage } = RUNTIMES[kind];
  if (!sandboxImage) throw new CannotLook(`no pod is tried on ${title}`);
  if (health?.outcome !== 'serves' && health?.outcome !== 'error') {
    throw new CannotLook(`no pod was tried, as ${title} ${health ? 'does not serve CRI' : 'is not running'}`);
  }
  const timeoutMs = Math.round(Math.min(settings.timeouts.check, settings.timeouts.run) * SHARE_OF_TIME);
  const request = { socket, timeoutMs, ...(await get(kubeletsWay)), image: await get(optional(sandboxImage)) };
  const [answer, onSameFiles] = await Promise.all([
    host.probe(trialPod, request),
    isAssumed ? undefined : get(optional(runsOnSameFiles)),
  ]);
  return { title, unit, socket, answer, timeoutMs, givesCgroup: request.cgroupRoot !== undefined, onSameFiles };
};

const kubeletsWay: Fact<Omit<TrialRequest, 'socket' | 'timeoutMs'>> = async ({ get }) => {
  const [kubelet, sides, activity] = await Promise.all([
    get(optional(loadableSettings)),
    get(optional(drivers)),
    get(optional(kubeletActivity)),
  ]);
  const isKnown = sides && !sides.expectedOfKubeadm && typeof sides.asks === 'boolean';
  const root = kubelet?.get<string | undefined>('cgroupRoot').value ?? '';
  return {
    driver: isKnown ? sides.configured.value : undefined,
    asksRuntime: sides?.asks === true,
    cgroupRoot: kubelet?.get('cgroupsPerQOS').value === false ? undefined : root.split('/').filter(Boolean),
    kubeletRuns: activity !== 'stopped' && activity !== 'failing',
  };
};
