import { type ContainerState, containerStates } from '../../host/probes/cri/containers.ts';
import { NotApplicable } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { type Fact, optional } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { runOf } from '../kubelet/running.ts';
import { runtimeNow } from '../runtime/now.ts';
import { type Server, servers, staticPods } from './static-pods.ts';

export interface ServerNow extends Server, ContainerState {
  /** For how many milliseconds the running kubelet has had this manifest. Undefined while no kubelet runs. */
  triedFor?: number;
}

/** An `exit` is left out if it is from an earlier run of the kubelet, or from before the manifest's last change. */
export const serversNow: Fact<ServerNow[]> = async ({ host, get }) => {
  const all = await get(servers);
  const { socket, answer } = await get(runtimeNow);
  if (answer?.outcome !== 'serves' || answer.api === 'docker') throw new NotApplicable('no runtime serves CRI');
  const containers = all.map(({ pod, container: { name, image } }) => ({
    namespace: pod.namespace,
    pod: pod.name,
    name,
    image,
  }));
  const [states, { files }, run] = await Promise.all([
    host.probe(containerStates, { socket, timeoutMs: LIMITS.programMs, containers }),
    get(staticPods),
    get(optional(runOf(await get(kubeletUnit)))),
  ]);
  return all.map((server, index) => {
    const { exit, ...state } = states[index] ?? { runs: false };
    const modified = files.find(({ path }) => path === server.pod.path)?.modified ?? 0;
    if (!run?.since) return { ...server, ...state };
    const since = Math.max(run.since.time, modified);
    const triedFor = host.now().getTime() - since;
    return { ...server, ...state, triedFor, exit: exit && exit.created >= since ? exit : undefined };
  });
};
